/** Records as bytes, for what nodes say to each other. */
@NullMarked
package io.dragoman.cluster.wire;

import org.jspecify.annotations.NullMarked;
