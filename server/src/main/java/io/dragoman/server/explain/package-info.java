/** Works out from a configuration where a message would go. */
@NullMarked
package io.dragoman.server.explain;

import org.jspecify.annotations.NullMarked;
