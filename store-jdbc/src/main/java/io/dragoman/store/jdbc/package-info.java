/** The store of type {@code jdbc}: a journal's files as rows of a database, held under a lease. */
@NullMarked
package io.dragoman.store.jdbc;

import org.jspecify.annotations.NullMarked;
