package io.dragoman.kernel.feed;

import static java.util.Objects.requireNonNull;

import io.dragoman.kernel.backlog.Entry;
import io.dragoman.kernel.backlog.Selection;
import java.util.List;

/** Expires one feed's waiting messages even if no consumer comes to them. */
final class Expirer extends Sweeper {
    // Dispatch never hands out what has expired, so a sweep may be this late.
    private static final long SLACK_MILLIS = 250;

    private final Feed feed;
    private final Facilities facilities;

    Expirer(Feed feed, Facilities facilities) {
        super(facilities.timers(), SLACK_MILLIS);
        this.feed = feed;
        this.facilities = facilities;
    }

    @Override
    void sweep() {
        facilities.storage().loader().load(Integer.MAX_VALUE, this::choose, this::expire);
    }

    private void choose(Selection selection) {
        feed.backlog().selectExpired(facilities.timers().now(), selection);
    }

    private void expire(List<Entry> due) {
        for (Entry entry : due) {
            if (entry.isWaiting()) {
                feed.fates.expire(entry, requireNonNull(entry.message()));
            }
        }
        if (due.isEmpty()) {
            rest(feed.backlog().earliestExpiry());
        } else {
            // Waiting for the disk keeps a mass expiry from filling memory with dead letters.
            facilities.journal().afterSync(this::continueSoon);
        }
    }
}
