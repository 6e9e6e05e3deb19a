/** Transformers for JSON bodies: fields to properties, and an envelope for protocols that carry only a body. */
@NullMarked
package io.dragoman.transform.json;

import org.jspecify.annotations.NullMarked;
