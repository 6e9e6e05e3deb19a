package io.dragoman.kernel.destination;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.AddressPattern;
import io.dragoman.api.session.Refusal;
import io.dragoman.kernel.limit.Refused;
import io.dragoman.kernel.routing.Forward;
import io.dragoman.kernel.routing.PatternTree;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Each queue {@code Consumer.X.VirtualTopic.NAME} gets a copy of what is sent to the topic {@code VirtualTopic.NAME}. A
 * wildcard in such a queue's name stands for topics.
 */
public final class VirtualTopics {
    private static final String CONSUMER = "Consumer";
    private static final String TOPIC = "VirtualTopic";

    private final PatternTree<Set<Address>> queuesByTopics = new PatternTree<>();
    private long generation;

    /** The one queue that a consumer of this pattern reads; null if it reads all that match. */
    public static @Nullable Address queueFor(AddressPattern pattern) {
        List<String> segments = pattern.segments();
        boolean virtual = segments.size() > 2
                && segments.get(0).equals(CONSUMER)
                && !segments.get(1).equals(AddressPattern.ANY)
                && segments.get(2).equals(TOPIC);
        try {
            return virtual ? Address.queue(pattern.name()) : pattern.exactAddress();
        } catch (IllegalArgumentException tooLong) {
            throw new Refused(
                    Refusal.Reason.INVALID,
                    "a virtual topic's queue is named by its pattern, but " + tooLong.getMessage());
        }
    }

    /** Changes whenever the queues do. */
    long generation() {
        return generation;
    }

    void add(Address queue) {
        AddressPattern topics = topicsOf(queue);
        if (topics != null) {
            Set<Address> queues = queuesByTopics.get(topics);
            if (queues == null) {
                queues = new LinkedHashSet<>();
                queuesByTopics.put(topics, queues);
            }
            queues.add(queue);
            generation++;
        }
    }

    void remove(Address queue) {
        AddressPattern topics = topicsOf(queue);
        Set<Address> queues = topics == null ? null : queuesByTopics.get(topics);
        if (topics != null && queues != null) {
            queues.remove(queue);
            if (queues.isEmpty()) {
                queuesByTopics.remove(topics);
            }
            generation++;
        }
    }

    List<Forward> forwardsFrom(Address topic) {
        if (!topic.name().startsWith(TOPIC + ".")) {
            return List.of();
        }
        List<Address> queues = new ArrayList<>();
        queuesByTopics.forEachMatching(topic, queues::addAll);
        return queues.isEmpty() ? List.of() : List.of(Forward.copying(topic, queues));
    }

    /** The topics of whose messages a queue gets copies; null for an ordinary queue. */
    public static @Nullable AddressPattern topicsOf(Address queue) {
        if (!queue.name().startsWith(CONSUMER + ".")) {
            return null;
        }
        String[] parts = queue.name().split("\\.", 3);
        if (parts.length < 3 || !parts[2].startsWith(TOPIC + ".")) {
            return null;
        }
        Address written = Address.topic(parts[2]);
        return written.name().contains(".>.") ? AddressPattern.exactly(written) : AddressPattern.withWildcards(written);
    }
}
