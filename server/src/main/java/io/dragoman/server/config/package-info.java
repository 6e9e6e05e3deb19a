/** Reads and checks the TOML configuration. */
@NullMarked
package io.dragoman.server.config;

import org.jspecify.annotations.NullMarked;
