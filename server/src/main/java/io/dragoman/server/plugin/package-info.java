/** Loads protocols from the jars of the plugins folder. */
@NullMarked
package io.dragoman.server.plugin;

import org.jspecify.annotations.NullMarked;
