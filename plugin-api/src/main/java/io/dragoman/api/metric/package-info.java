/** Numbers that a plugin adds to the broker's metrics. */
@NullMarked
package io.dragoman.api.metric;

import org.jspecify.annotations.NullMarked;
