/** What a plugin asks of the broker for one client, and how the broker answers. */
@NullMarked
package io.dragoman.api.session;

import org.jspecify.annotations.NullMarked;
