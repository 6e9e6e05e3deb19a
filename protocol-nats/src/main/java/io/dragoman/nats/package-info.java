/** The plugin for NATS core. */
@NullMarked
package io.dragoman.nats;

import org.jspecify.annotations.NullMarked;
