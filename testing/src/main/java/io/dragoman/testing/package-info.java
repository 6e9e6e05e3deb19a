/** What the tests of several modules share. No broker has it. */
@NullMarked
package io.dragoman.testing;

import org.jspecify.annotations.NullMarked;
