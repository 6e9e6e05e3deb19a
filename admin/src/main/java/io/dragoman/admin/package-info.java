/** The admin port: health and listings, over HTTP and JSON. */
@NullMarked
package io.dragoman.admin;

import org.jspecify.annotations.NullMarked;
