/** Translates MQTT 3.1, 3.1.1 and 5 to and from the broker's sessions and messages. */
@NullMarked
package io.dragoman.mqtt;

import org.jspecify.annotations.NullMarked;
