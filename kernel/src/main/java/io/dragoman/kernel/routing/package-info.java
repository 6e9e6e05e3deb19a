/** Where a message goes, and under which policy. */
@NullMarked
package io.dragoman.kernel.routing;

import org.jspecify.annotations.NullMarked;
