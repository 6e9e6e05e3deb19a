package io.dragoman.mqtt;

/**
 * What the broker keeps for MQTT with each subscription. Tags are stored, so the layout is fixed: retain-as-published
 * in the lowest bit, and above it the subscription identifier, or 0 for none.
 */
final class SubscriptionTag {
    private SubscriptionTag() {}

    static long of(long identifier, boolean retainAsPublished) {
        return identifier << 1 | (retainAsPublished ? 1 : 0);
    }

    static int identifier(long tag) {
        return (int) (tag >> 1);
    }

    static boolean retainAsPublished(long tag) {
        return (tag & 1) != 0;
    }
}
