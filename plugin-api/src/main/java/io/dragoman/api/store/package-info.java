/** The extension point for other places to keep a broker's journal, such as a database. */
@NullMarked
package io.dragoman.api.store;

import org.jspecify.annotations.NullMarked;
