package io.dragoman.kernel.session;

import io.dragoman.api.message.Assurance;
import io.dragoman.api.session.Settlement;
import io.dragoman.kernel.backlog.Entry;
import io.dragoman.kernel.feed.Feed;
import io.dragoman.kernel.feed.Taker;
import org.jspecify.annotations.Nullable;

/** A client's hold on an entry that it has not settled. Only the kernel's thread looks inside. */
final class Claim {
    final Feed feed;
    final Entry entry;
    final Assurance assurance;

    /** Null if it was recovered. */
    final @Nullable Taker taker;

    /** 0 unless it is a subscription's delivery that will be acknowledged. */
    final int ticket;

    /** Its place among the connection's deliveries, from 1. */
    long sequence;

    // Owned by ClaimList. A claim that is in no list has been settled, or is a transaction's.
    @Nullable
    ClaimList list;

    @Nullable
    Claim previous;

    @Nullable
    Claim next;

    Claim(Feed feed, Entry entry, @Nullable Taker taker, Assurance assurance, int ticket) {
        this.feed = feed;
        this.entry = entry;
        this.taker = taker;
        this.assurance = assurance;
        this.ticket = ticket;
    }

    void settle(Settlement settlement) {
        if (taker == null) {
            abandon(settlement);
        } else {
            feed.fates().settle(entry, settlement, taker);
        }
    }

    /** Settles it for a client that has gone. */
    void abandon(Settlement settlement) {
        feed.fates().abandon(entry, settlement);
    }

    Due markReceived() {
        if (list == null || entry.isGone()) {
            return Due.NOW;
        }
        entry.set(Entry.RECEIVED, true);
        if (entry.holder() == 0) {
            return Due.NOW;
        }
        feed.backlog().save(entry);
        return Due.AFTER_SYNC;
    }
}
