/** Wires a broker together from its configuration, plugins, kernel and ports. */
@NullMarked
package io.dragoman.server;

import org.jspecify.annotations.NullMarked;
