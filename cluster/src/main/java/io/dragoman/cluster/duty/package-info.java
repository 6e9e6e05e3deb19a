/** What a node does for the groups that it holds: it keeps their voters right, and runs those that it leads. */
@NullMarked
package io.dragoman.cluster.duty;

import org.jspecify.annotations.NullMarked;
