/** The JMS selector language. */
@NullMarked
package io.dragoman.kernel.selector;

import org.jspecify.annotations.NullMarked;
