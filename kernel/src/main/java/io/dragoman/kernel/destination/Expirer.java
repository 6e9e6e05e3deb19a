package io.dragoman.kernel.destination;

import static java.util.Objects.requireNonNull;

import io.dragoman.kernel.backlog.Backlog;
import io.dragoman.kernel.backlog.Entry;
import io.dragoman.kernel.time.Timers;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Expires one feed's waiting messages even if no consumer comes to them, with one timer for them all. */
final class Expirer {
    // Dispatch never hands out what has expired, so a sweep may be this late.
    private static final long SLACK_MILLIS = 250;

    private final Feed feed;
    private final Backlog backlog;
    private final Facilities facilities;
    private Timers.@Nullable Timer timer;
    private boolean sweeping;

    Expirer(Feed feed, Backlog backlog, Facilities facilities) {
        this.feed = feed;
        this.backlog = backlog;
        this.facilities = facilities;
    }

    /** Makes sure of a sweep soon after this time. */
    void watch(long expiresAt) {
        long dueAt = Timers.plus(Math.max(expiresAt, facilities.timers().now()), SLACK_MILLIS);
        if (!sweeping && dueAt != Timers.NEVER && (timer == null || dueAt < timer.dueAt())) {
            stop();
            timer = facilities.timers().at(dueAt, this::sweep);
        }
    }

    void stop() {
        if (timer != null) {
            timer.cancel();
            timer = null;
        }
    }

    private void sweep() {
        timer = null;
        sweeping = true;
        facilities
                .storage()
                .loader()
                .load(
                        Integer.MAX_VALUE,
                        selection -> backlog.selectExpired(facilities.timers().now(), selection),
                        this::expire);
    }

    private void expire(List<Entry> due) {
        for (Entry entry : due) {
            if (entry.isWaiting()) {
                feed.expire(entry, requireNonNull(entry.message()));
            }
        }
        if (due.isEmpty()) {
            sweeping = false;
            watch(backlog.earliestExpiry());
        } else {
            // Waiting for the disk keeps a mass expiry from filling memory with dead letters.
            facilities.journal().afterSync(() -> facilities.timers().after(0, this::sweep));
        }
    }
}
