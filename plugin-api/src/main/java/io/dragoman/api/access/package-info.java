/** Who a client is and what it may do, and how a plugin has a say in both. */
@NullMarked
package io.dragoman.api.access;

import org.jspecify.annotations.NullMarked;
