/** Founds a cluster with a single broker's data: it is divided on one node, and each partition's leader fetches its part. */
@NullMarked
package io.dragoman.cluster.intake;

import org.jspecify.annotations.NullMarked;
