package io.dragoman.kernel.trace;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.AddressPattern;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/** One operator's question, and the latest of the events that answer it. Confined to the kernel's thread. */
final class Trace {
    private static final int MAX_EVENTS = 10_000;
    private static final int MAX_CHARACTERS = 2 << 20;

    final long id;
    final Tracer.Request request;
    final long endsAt;
    boolean active = true;

    private final Deque<TraceEvent> events = new ArrayDeque<>();
    private long lastSequence;
    private int characters;

    Trace(long id, Tracer.Request request, long endsAt) {
        this.id = id;
        this.request = request;
        this.endsAt = endsAt;
    }

    boolean coversAny(List<Address> places) {
        AddressPattern pattern = request.address();
        return pattern == null || places.stream().anyMatch(pattern::matches);
    }

    boolean concerns(@Nullable String sender, @Nullable String receiver) {
        String client = request.client();
        return active && (client == null || client.equals(sender) || client.equals(receiver));
    }

    void add(LongFunction<TraceEvent> withSequence) {
        events.add(withSequence.apply(++lastSequence));
        characters += events.getLast().characters();
        while (events.size() > MAX_EVENTS || characters > MAX_CHARACTERS) {
            characters -= events.remove().characters();
        }
    }

    Tracer.Status status() {
        return new Tracer.Status(id, request.address(), request.client(), endsAt, active, lastSequence);
    }

    Tracer.Reading read(long after, int limit) {
        long overwritten = lastSequence - events.size();
        long from = Math.min(Math.max(after, overwritten), lastSequence);
        List<TraceEvent> found = from == lastSequence
                ? List.of()
                : events.stream().skip(from - overwritten).limit(limit).toList();
        return new Tracer.Reading(found, from + found.size(), Math.max(0, overwritten - after), active);
    }
}
