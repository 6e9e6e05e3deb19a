/** A host and a broker that answer only when a test says so, to reach the races that real ones rarely show. */
@NullMarked
package io.dragoman.testing.host;

import org.jspecify.annotations.NullMarked;
