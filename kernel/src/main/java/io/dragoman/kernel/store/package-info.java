/** The built-in stores: a folder and memory. All of the kernel's file access is here. */
@NullMarked
package io.dragoman.kernel.store;

import org.jspecify.annotations.NullMarked;
