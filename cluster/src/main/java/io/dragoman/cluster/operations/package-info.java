/** What operators see of a cluster and do to it, from any node. */
@NullMarked
package io.dragoman.cluster.operations;

import org.jspecify.annotations.NullMarked;
