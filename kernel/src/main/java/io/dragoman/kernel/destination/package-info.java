/** Queues, topics and dispatch. Everything here is confined to the kernel's thread. */
@NullMarked
package io.dragoman.kernel.destination;

import org.jspecify.annotations.NullMarked;
