/** How a session's requests reach a partition's leader, and are made there. */
@NullMarked
package io.dragoman.cluster.relay;

import org.jspecify.annotations.NullMarked;
