/** Addresses and messages, in words that belong to no protocol. Everything here is immutable. */
@NullMarked
package io.dragoman.api.message;

import org.jspecify.annotations.NullMarked;
