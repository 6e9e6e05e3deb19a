/** Who the members are, which groups each holds, and who leads them now. */
@NullMarked
package io.dragoman.cluster.roster;

import org.jspecify.annotations.NullMarked;
