/** Opens the configured store for a broker or a tool, and reads and writes the export format. */
@NullMarked
package io.dragoman.server.storage;

import org.jspecify.annotations.NullMarked;
