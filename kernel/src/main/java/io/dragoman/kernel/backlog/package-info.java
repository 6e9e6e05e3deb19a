/** Ordered messages that cost disk and not heap. Everything here is confined to the kernel's thread. */
@NullMarked
package io.dragoman.kernel.backlog;

import org.jspecify.annotations.NullMarked;
