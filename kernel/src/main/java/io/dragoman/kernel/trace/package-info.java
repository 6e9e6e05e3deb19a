/** What passes through the kernel: counted always, and told message by message while a trace is on. */
@NullMarked
package io.dragoman.kernel.trace;

import org.jspecify.annotations.NullMarked;
