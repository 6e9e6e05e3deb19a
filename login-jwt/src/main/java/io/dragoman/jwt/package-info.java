/** Logins with a JSON Web Token in place of a password. */
@NullMarked
package io.dragoman.jwt;

import org.jspecify.annotations.NullMarked;
