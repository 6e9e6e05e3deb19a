/** OpenWire, the protocol of ActiveMQ Classic's clients, translated to and from the broker's sessions. */
@NullMarked
package io.dragoman.openwire;

import org.jspecify.annotations.NullMarked;
