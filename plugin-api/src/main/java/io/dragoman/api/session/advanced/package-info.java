/** What only some protocols ask of a session. A simple one needs nothing from here. */
@NullMarked
package io.dragoman.api.session.advanced;

import org.jspecify.annotations.NullMarked;
