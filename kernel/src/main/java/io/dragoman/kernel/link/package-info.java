/** How requests and answers travel between a network thread and the kernel's. */
@NullMarked
package io.dragoman.kernel.link;

import org.jspecify.annotations.NullMarked;
