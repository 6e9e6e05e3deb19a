package io.dragoman.api.session;

import io.dragoman.api.message.AddressPattern;
import org.jspecify.annotations.Nullable;

/**
 * What a {@link Consumer} reads.
 *
 * @param source one queue, or a pattern of topics
 * @param selector a condition in the JMS selector language; a bad one is refused as invalid
 * @param browse for a queue: show the waiting messages, and later ones, without taking them
 * @param noLocal for topics: leave out what was sent under this session's client id
 * @param name for topics: the subscription to join or create; with none, it is private to this consumer
 * @param durable whether the named subscription stays, and collects messages, while it has no consumer
 * @param shared whether the named subscription may have several consumers, which then compete
 * @param abandoned what becomes of deliveries that are unsettled when the connection goes with the consumer open
 */
public record ConsumerOptions(
        AddressPattern source,
        @Nullable String selector,
        boolean browse,
        boolean noLocal,
        @Nullable SubscriptionName name,
        boolean durable,
        boolean shared,
        Settlement abandoned) {

    /** Takes every message of a queue, or of the matching topics from now on. */
    public static ConsumerOptions of(AddressPattern source) {
        return new ConsumerOptions(source, null, false, false, null, false, false, Settlement.RELEASE);
    }

    /** These options with a selector. A blank one is none. */
    public ConsumerOptions withSelector(@Nullable String text) {
        String condition = text == null || text.isBlank() ? null : text;
        return new ConsumerOptions(source, condition, browse, noLocal, name, durable, shared, abandoned);
    }

    /** These options, browsing or not. */
    public ConsumerOptions withBrowse(boolean browsing) {
        return new ConsumerOptions(source, selector, browsing, noLocal, name, durable, shared, abandoned);
    }

    /** These options, leaving out the client's own messages or not. */
    public ConsumerOptions withNoLocal(boolean leaveOut) {
        return new ConsumerOptions(source, selector, browse, leaveOut, name, durable, shared, abandoned);
    }

    /**
     * These options on a named subscription. One that exists with another source, selector or no-local is replaced,
     * unless it has consumers: then this one is refused, as it is if only one of the two is shared. Durable and other subscriptions have separate names.
     */
    public ConsumerOptions withName(SubscriptionName subscription, boolean isDurable, boolean isShared) {
        return new ConsumerOptions(source, selector, browse, noLocal, subscription, isDurable, isShared, abandoned);
    }

    /** These options with another fate for what is left unsettled. */
    public ConsumerOptions withAbandoned(Settlement settlement) {
        return new ConsumerOptions(source, selector, browse, noLocal, name, durable, shared, settlement);
    }
}
