package io.dragoman.kernel.partition;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.AddressPattern;
import io.dragoman.api.message.Bytes;
import java.util.Arrays;
import java.util.List;

/**
 * Says which partition each thing lives in. Stored data depends on every answer, so none may ever change.
 *
 * <p>A queue is placed by its whole name. A topic is placed by its first segments, so that a tree of topics keeps each
 * sender's order and a subscription to it has one backlog. Virtual topics live with their queues, and each partition has
 * event topics of its own.
 *
 * @param topicSegments how many leading segments place a topic
 */
public record Partitioning(int count, int topicSegments) {
    /** A session's 65,535 tickets are dealt out among the partitions, and each needs a fair number. */
    public static final int MAX_COUNT = 256;

    public static final Partitioning SINGLE = new Partitioning(1, 1);

    /** Stands for all partitions. */
    public static final int EVERYWHERE = -1;

    private static final String EVENTS = "$events";
    private static final String VIRTUAL_TOPIC = "VirtualTopic";
    private static final String VIRTUAL_CONSUMER = "Consumer";

    /** The partition of a destination, or {@link #EVERYWHERE}. */
    public int of(Address address) {
        if (count == 1) {
            return 0;
        }
        String name = address.name();
        if (address.isQueue()) {
            return ofName(isVirtualQueue(name) ? VIRTUAL_TOPIC : name);
        }
        if (isSegmentAt(name, 0, EVENTS)) {
            return EVERYWHERE;
        }
        if (isSegmentAt(name, 0, VIRTUAL_TOPIC)) {
            return ofName(VIRTUAL_TOPIC);
        }
        return ofName(address.isTemporary() ? name : name.substring(0, endOfSegments(name, topicSegments)));
    }

    /** The one partition that has all that a pattern matches, or else {@link #EVERYWHERE}. */
    public int of(AddressPattern pattern) {
        if (count == 1) {
            return 0;
        }
        Address exact = pattern.exactAddress();
        if (exact != null) {
            return of(exact);
        }
        List<String> fixed = pattern.segments().stream()
                .takeWhile(segment -> !segment.equals(AddressPattern.ANY))
                .toList();
        String start = String.join(".", fixed);
        if (pattern.kind() == Address.Kind.QUEUE) {
            return isVirtualQueue(start) ? ofName(VIRTUAL_TOPIC) : EVERYWHERE;
        }
        if (isSegmentAt(start, 0, VIRTUAL_TOPIC)) {
            return ofName(VIRTUAL_TOPIC);
        }
        if (fixed.size() < topicSegments || isSegmentAt(start, 0, EVENTS) || isSegmentAt(start, 0, Address.TEMPORARY)) {
            return EVERYWHERE;
        }
        return ofName(String.join(".", fixed.subList(0, topicSegments)));
    }

    /** Where a client id is claimed, and its session's parting message kept. */
    public int ofSession(String namespace, String user, String clientId) {
        return ofName(namespace + '/' + user + '/' + clientId);
    }

    /** The partition whose branch of this id decides the fate of the others'. */
    public int ofBranch(Bytes id) {
        return ofHash(Arrays.hashCode(id.toArray()));
    }

    // The language fixes the hash of a string, and of an array.
    private int ofName(String name) {
        return ofHash(name.hashCode());
    }

    private int ofHash(int hash) {
        return (int) ((Integer.toUnsignedLong(hash * 0x9E3779B9) * count) >>> Integer.SIZE);
    }

    private static boolean isVirtualQueue(String name) {
        return isSegmentAt(name, 0, VIRTUAL_CONSUMER) && isSegmentAt(name, endOfSegments(name, 2) + 1, VIRTUAL_TOPIC);
    }

    private static boolean isSegmentAt(String name, int start, String segment) {
        int end = start + segment.length();
        return name.startsWith(segment, start) && (end == name.length() || name.charAt(end) == '.');
    }

    private static int endOfSegments(String name, int segments) {
        int end = -1;
        for (int i = 0; i < segments; i++) {
            end = name.indexOf('.', end + 1);
            if (end < 0) {
                return name.length();
            }
        }
        return end;
    }
}
