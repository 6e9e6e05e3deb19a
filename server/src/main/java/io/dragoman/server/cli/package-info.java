/** The command line and its log. */
@NullMarked
package io.dragoman.server.cli;

import org.jspecify.annotations.NullMarked;
