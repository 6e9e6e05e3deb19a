/** The plugin for CoAP over UDP. */
@NullMarked
package io.dragoman.coap;

import org.jspecify.annotations.NullMarked;
