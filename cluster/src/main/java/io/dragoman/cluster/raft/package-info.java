/** Stores whose files Apache Ratis keeps alike on several nodes. */
@NullMarked
package io.dragoman.cluster.raft;

import org.jspecify.annotations.NullMarked;
