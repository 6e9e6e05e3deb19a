package io.dragoman.kernel.destination;

import static java.util.Objects.requireNonNull;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.Assurance;
import io.dragoman.kernel.backlog.Backlog;
import io.dragoman.kernel.backlog.Cursor;
import io.dragoman.kernel.backlog.Entry;
import io.dragoman.kernel.feed.Facilities;
import io.dragoman.kernel.policy.Rules;
import io.dragoman.kernel.policy.Setting;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * Gives a new subscription what is left for it from earlier: held messages, its topics' histories and retained values.
 *
 * <p>They join its backlog in the step that creates it, in the order of their arrival and each once. So they go at the
 * reader's pace, with no gap or repeat before the live ones.
 */
final class Replay {
    private final Facilities facilities;
    private final Destinations destinations;
    private final Interest interest;

    // Memory is trimmed between copies, so this keeps ids and not entries. Of equal ids, a held message comes first.
    private final Queue<Source> sources = new PriorityQueue<>(
            Comparator.<Source>comparingLong(source -> source.nextId).thenComparing(source -> !source.held));
    private final List<Address> claimed = new ArrayList<>(0);

    Replay(Facilities facilities, Destinations destinations, Interest interest) {
        this.facilities = facilities;
        this.destinations = destinations;
        this.interest = interest;
    }

    void addHeld() {
        destinations.unclaimed().forEachWithin(interest.pattern(), (topic, feed) -> {
            claimed.add(topic);
            offer(new Whole(topic, feed.backlog(), true));
        });
    }

    /** Leaves out the topics that the feed was getting already. */
    void addHistories() {
        destinations.histories().forEachWithin(interest.pattern(), (topic, backlog) -> {
            if (destinations.interests().matching(topic, interest.feed()).size() == 1) {
                offer(new Whole(topic, backlog, false));
            }
        });
    }

    void addRetained() {
        destinations.retained().forEachWithin(interest.pattern(), value -> {
            boolean local = value.sender != null && value.sender.equals(interest.owner());
            if (!(local && interest.noLocal())) {
                offer(new Single(value, local));
            }
        });
    }

    void run() {
        long lastId = 0;
        for (Source source = sources.poll(); source != null; source = sources.poll()) {
            Entry entry = requireNonNull(source.peek());
            if (entry.id() != lastId
                    && (source.held || !entry.isExpired(facilities.timers().now()))) {
                interest.feed().addEarlier(entry, source.rules, flags(source, entry));
            }
            lastId = entry.id();
            source.pass(entry);
            facilities.storage().trimMemory();
            offer(source);
        }
        claimed.forEach(destinations.unclaimed()::clear);
    }

    private int flags(Source source, Entry entry) {
        boolean persistent = source.isPersistent(entry);
        boolean stored =
                persistent && interest.feed().backlog().isDurable() && interest.assurance() != Assurance.AT_MOST_ONCE;
        int flags = source.flags()
                | (stored ? Entry.DURABLE : 0)
                | (entry.has(Entry.GUARDED) ? Entry.GUARDED : 0)
                | (source.rules.get(Setting.EVENTS).isEmpty() ? 0 : Entry.REPORTED);
        return entry.has(Entry.SOLE_COPY)
                ? flags | Entry.SOLE_COPY | destinations.anyOne().bequest(interest, persistent)
                : flags;
    }

    private void offer(Source source) {
        Entry next = source.peek();
        if (next != null) {
            source.nextId = next.id();
            sources.add(source);
        }
    }

    private abstract class Source {
        final Rules rules;
        final boolean held;
        long nextId;

        Source(Address topic, boolean held) {
            rules = facilities.policies().at(topic);
            this.held = held;
        }

        abstract @Nullable Entry peek();

        abstract void pass(Entry entry);

        abstract boolean isPersistent(Entry entry);

        abstract int flags();
    }

    private final class Whole extends Source {
        private final Cursor cursor;

        Whole(Address topic, Backlog backlog, boolean held) {
            super(topic, held);
            cursor = new Cursor(backlog);
        }

        @Override
        @Nullable
        Entry peek() {
            return cursor.peek();
        }

        @Override
        void pass(Entry entry) {
            cursor.pass(entry);
        }

        @Override
        boolean isPersistent(Entry entry) {
            return entry.has(Entry.DURABLE);
        }

        @Override
        int flags() {
            return held ? 0 : Entry.REPLAYED;
        }
    }

    private final class Single extends Source {
        private final RetainedValues.Value value;
        private final boolean local;
        private boolean passed;

        Single(RetainedValues.Value value, boolean local) {
            super(value.topic, false);
            this.value = value;
            this.local = local;
        }

        @Override
        @Nullable
        Entry peek() {
            return passed ? null : destinations.retained().entryOf(value);
        }

        @Override
        void pass(Entry entry) {
            passed = true;
        }

        @Override
        boolean isPersistent(Entry entry) {
            return value.persistent;
        }

        @Override
        int flags() {
            return Entry.REPLAYED | (local ? Entry.LOCAL : 0);
        }
    }
}
