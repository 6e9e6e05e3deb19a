/** Makes the partitions look like one broker to the plugins of the node that a client is connected to. */
@NullMarked
package io.dragoman.cluster.gateway;

import org.jspecify.annotations.NullMarked;
