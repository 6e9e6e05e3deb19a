/** How every kind of extension reads its part of the configuration. */
@NullMarked
package io.dragoman.api.settings;

import org.jspecify.annotations.NullMarked;
