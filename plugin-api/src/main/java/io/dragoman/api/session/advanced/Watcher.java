package io.dragoman.api.session.advanced;

import io.dragoman.api.message.Address;

/**
 * Hears of destinations. The plugin implements it, and it is called on the connection's thread, in order with the
 * deliveries: so it hears of a destination before any message that was sent after its creation.
 */
public interface Watcher {
    /** A destination exists. A topic that has long been idle may be announced again. */
    void created(Address address);

    /** A destination has gone. */
    void deleted(Address address);
}
