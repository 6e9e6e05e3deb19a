/** The settings that apply to destinations by pattern. */
@NullMarked
package io.dragoman.kernel.policy;

import org.jspecify.annotations.NullMarked;
