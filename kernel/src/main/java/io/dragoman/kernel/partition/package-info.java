/** What a kernel knows of being one partition among several. A single broker is the only one. */
@NullMarked
package io.dragoman.kernel.partition;

import org.jspecify.annotations.NullMarked;
