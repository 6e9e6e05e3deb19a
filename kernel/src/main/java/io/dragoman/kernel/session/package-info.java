/** Clients and their sessions, and the traffic between their threads and the kernel's. */
@NullMarked
package io.dragoman.kernel.session;

import org.jspecify.annotations.NullMarked;
