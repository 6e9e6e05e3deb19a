/** A node of a replicated, partitioned cluster. */
@NullMarked
package io.dragoman.cluster;

import org.jspecify.annotations.NullMarked;
