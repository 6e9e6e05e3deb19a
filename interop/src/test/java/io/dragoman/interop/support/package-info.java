/**
 * What the interoperability tests share: the broker as a process, other programs, and a raw socket.
 *
 * <p>A test that needs a program beyond the JDK and a POSIX shell carries {@code @Tag("system")}. Those run only under
 * {@code -Psystem}, and there a missing program is a failure.
 */
package io.dragoman.interop.support;
