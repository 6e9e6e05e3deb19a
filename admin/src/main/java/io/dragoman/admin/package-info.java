/** The admin port: the HTTP API, metrics and the console. */
@NullMarked
package io.dragoman.admin;

import org.jspecify.annotations.NullMarked;
