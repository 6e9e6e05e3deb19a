package io.dragoman.interop.matrix;

import java.util.UUID;

/** Someone else's client library, connected, and used as its protocol's manual says. It serves many tests in turn. */
interface Client extends AutoCloseable {
    long PATIENCE_SECONDS = 30;

    /** This protocol's spelling of an address such as {@code queue://a.b}. */
    String spell(String address);

    /** Sends to a destination in this protocol's spelling, and waits for the confirmation if there is one. */
    void send(String destination, Letter letter) throws Exception;

    /** Returns once the broker has the subscription. The destination is in this protocol's spelling. */
    Inbox subscribe(String destination) throws Exception;

    /** A protocol with temporary destinations uses one. */
    default Inbox subscribeToReplies() throws Exception {
        return subscribe(spell("topic://replies." + UUID.randomUUID()));
    }
}
