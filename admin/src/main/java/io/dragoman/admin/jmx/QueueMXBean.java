package io.dragoman.admin.jmx;

/** One queue, with the fields that the admin API gives it. */
public interface QueueMXBean {
    long getDepth();

    long getInFlight();

    int getConsumers();

    long getEnqueued();

    long getAcknowledged();

    long getExpired();

    long getDiscarded();

    boolean isPaused();
}
