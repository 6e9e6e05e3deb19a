/** Loads plugins from a folder of jars or from the class path, and swaps them while the broker runs. */
@NullMarked
package io.dragoman.server.plugin;

import org.jspecify.annotations.NullMarked;
