/** What brokers tell each other over a bridge: marks, demand and requests, as plain values. */
@NullMarked
package io.dragoman.kernel.bridge;

import org.jspecify.annotations.NullMarked;
