package io.dragoman.api.session;

/** One stream of deliveries from a queue or topic. The broker implements it. */
public interface Consumer {
    /**
     * Sets the credit, as the number of deliveries allowed since the consumer began. A total cannot be misread however
     * many deliveries are on their way. It may be lowered, but those already on their way still arrive. A {@link Prefetch} does
     * this counting for most protocols.
     */
    void allow(long totalDeliveries);

    /**
     * Delivers what can be delivered now and then withdraws the credit that is left. It completes after the last such
     * delivery. A later {@link #allow} completes it at once instead.
     */
    void drain(Completion completion);

    /**
     * Stops the consumer, and gives its unsettled deliveries this settlement, except those still on their way, which the
     * receiver never sees and which return untouched.
     */
    void close(Settlement unsettled, Completion completion);
}
