/** The log on disk, which is the truth about everything that outlives the process. */
@NullMarked
package io.dragoman.kernel.journal;

import org.jspecify.annotations.NullMarked;
