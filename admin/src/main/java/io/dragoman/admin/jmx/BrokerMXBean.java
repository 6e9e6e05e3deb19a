package io.dragoman.admin.jmx;

/** The broker's totals, over the queues and subscriptions that have no bean too. */
public interface BrokerMXBean {
    long getBacklog();

    long getInFlight();

    int getQueues();

    int getSubscriptions();

    int getSlowSubscriptions();

    long getAcknowledged();

    long getDiscarded();

    long getDeadLettered();
}
