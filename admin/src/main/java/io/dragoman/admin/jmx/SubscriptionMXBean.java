package io.dragoman.admin.jmx;

/** One topic subscription, with the fields that the admin API gives it. */
public interface SubscriptionMXBean {
    long getMatched();

    long getDiscarded();

    long getInFlight();

    int getConsumers();

    long getEnqueued();

    long getAcknowledged();

    boolean isDurable();

    boolean isSlow();
}
