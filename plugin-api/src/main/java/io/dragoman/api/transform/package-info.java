/** The extension point for changing messages as they take a route. */
@NullMarked
package io.dragoman.api.transform;

import org.jspecify.annotations.NullMarked;
