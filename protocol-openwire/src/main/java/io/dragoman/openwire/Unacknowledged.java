package io.dragoman.openwire;

import io.dragoman.api.session.Delivery;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.apache.activemq.command.MessageAck;
import org.apache.activemq.command.MessageId;
import org.jspecify.annotations.Nullable;

/**
 * The messages that one consumer has been sent and has not finished with, by dispatch number. A client reads them in that
 * order, so one mark divides those that its application has seen from those that are still in its prefetch.
 */
final class Unacknowledged {
    /** One message with the client. */
    static final class Entry {
        private final MessageId id;
        private final Delivery delivery;
        private int rollbacks;

        private Entry(MessageId id, Delivery delivery) {
            this.id = id;
            this.delivery = delivery;
        }

        Delivery delivery() {
            return delivery;
        }

        long number() {
            return id.getBrokerSequenceId();
        }

        /** The client is about to show it to its application again. */
        void countRollback() {
            rollbacks++;
        }

        int rollbacks() {
            return rollbacks;
        }
    }

    private final NavigableMap<Long, Entry> entries = new TreeMap<>();
    private long seenThrough;
    private int prefetched;

    /** The id holds a dispatch number above all earlier ones. */
    void add(MessageId id, Delivery delivery) {
        entries.put(id.getBrokerSequenceId(), new Entry(id, delivery));
        prefetched++;
    }

    void remove(Entry entry) {
        entries.remove(entry.number());
        if (entry.number() > seenThrough) {
            prefetched--;
        }
    }

    /** Takes back one that was seen and removed. */
    void restore(Entry entry) {
        entries.put(entry.number(), entry);
    }

    boolean holds(long number) {
        return entries.containsKey(number);
    }

    /** How many the application is not known to have seen. */
    int prefetched() {
        return prefetched;
    }

    void markSeenThrough(Entry entry) {
        if (entry.number() > seenThrough) {
            prefetched -=
                    entries.subMap(seenThrough, false, entry.number(), true).size();
            seenThrough = entry.number();
        }
    }

    /** Those that the application has seen, if it last read the one with this number. */
    Collection<Entry> seen(long lastConsumed) {
        return entries.headMap(Math.max(seenThrough, lastConsumed), true).values();
    }

    /**
     * Those that an acknowledgement covers, in order; none if its last is not here. It gives a first, a last and a count.
     * If more lie between than it counts, the client read out of order and some of them are unread, so only the two that
     * it names are certain. The others are delivered again when the consumer closes.
     */
    List<Entry> coveredBy(MessageAck ack) {
        Entry last = find(ack.getLastMessageId());
        if (last == null) {
            return List.of();
        }
        if (ack.isIndividualAck() || ack.getMessageCount() == 1) {
            return List.of(last);
        }
        Entry first = find(ack.getFirstMessageId());
        if (first != null && first.number() > last.number()) {
            return between(last, first, ack.getMessageCount());
        }
        return between(first, last, ack.getMessageCount());
    }

    private List<Entry> between(@Nullable Entry first, Entry last, int count) {
        long from = first == null ? Long.MIN_VALUE : first.number();
        List<Entry> range = new ArrayList<>();
        entries.subMap(from, true, last.number(), true).values().forEach(range::add);
        if (range.size() <= count) {
            return range;
        }
        return first == null || range.size() == 1 ? List.of(last) : List.of(first, last);
    }

    private @Nullable Entry find(@Nullable MessageId id) {
        if (id == null) {
            return null;
        }
        Entry numbered = entries.get(id.getBrokerSequenceId());
        if (numbered != null && numbered.id.equals(id)) {
            return numbered;
        }
        // After failing over, a client may acknowledge the copy that it got on its last connection.
        for (Entry entry : entries.values()) {
            if (entry.id.equals(id)) {
                return entry;
            }
        }
        return null;
    }
}
