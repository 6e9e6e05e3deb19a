/** Logins: passwords, certificates and what plugins vouch for. */
@NullMarked
package io.dragoman.server.access;

import org.jspecify.annotations.NullMarked;
