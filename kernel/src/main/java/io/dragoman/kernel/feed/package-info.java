/** A backlog with consumers: dispatch, settlement, and what is shed under pressure. */
@NullMarked
package io.dragoman.kernel.feed;

import org.jspecify.annotations.NullMarked;
