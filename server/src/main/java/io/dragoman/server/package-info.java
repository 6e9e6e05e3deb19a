/**
 * A broker inside another program: start one with {@link io.dragoman.server.Dragoman#builder}. The public types of this
 * package are promised to stay, and those of the packages below it are not.
 */
@NullMarked
package io.dragoman.server;

import org.jspecify.annotations.NullMarked;
