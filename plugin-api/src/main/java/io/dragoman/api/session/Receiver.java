package io.dragoman.api.session;

/** Takes a {@link Consumer}'s deliveries. The plugin implements it, and it is called on the connection's thread. */
public interface Receiver {
    /** One message. Every delivery to a consumer must be settled, a browser's too. */
    void deliver(Delivery delivery);

    /** The broker ended the consumer; nothing is heard after this. */
    void ended(Refusal why);
}
