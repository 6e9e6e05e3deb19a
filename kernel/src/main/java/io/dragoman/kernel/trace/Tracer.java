package io.dragoman.kernel.trace;

import static java.util.Objects.requireNonNull;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.AddressPattern;
import io.dragoman.api.session.Refusal;
import io.dragoman.kernel.limit.Refused;
import io.dragoman.kernel.time.Timers;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The traces of one kernel. Whoever has something to tell asks {@link #isOn} first, and that is all that it costs while
 * none is active. Confined to the kernel's thread.
 */
public final class Tracer {
    private static final int MAX_TRACES = 8;
    private static final int MAX_STORY_BYTES = 8 << 20;
    private static final long KEPT_MILLIS = 600_000;

    private final Timers timers;
    private final Map<Long, Trace> traces = new LinkedHashMap<>();
    private final Map<Long, Timers.Timer> nextChanges = new HashMap<>();
    private Map<Long, Story> byEntry = new LinkedHashMap<>();
    private long storyBytes;
    private boolean on;
    private long lastTrace;
    private long lastMessage;

    /** What to trace. A message must meet both conditions; null is none. */
    public record Request(
            @Nullable AddressPattern address, @Nullable String client, Duration duration) {}

    /** One trace, with the number of events that it has seen. */
    public record Status(
            long id,
            @Nullable AddressPattern address,
            @Nullable String client,
            long endsAt,
            boolean active,
            long events) {}

    /**
     * Some of a trace's events.
     *
     * @param last the sequence number to read on from
     * @param missed how many were overwritten before they could be read
     */
    public record Reading(List<TraceEvent> events, long last, long missed, boolean active) {}

    public Tracer(Timers timers) {
        this.timers = timers;
    }

    public boolean isOn() {
        return on;
    }

    /** Makes room by forgetting one that has ended, or throws {@link Refused}. */
    public Status start(Request request) {
        Status started = start(lastTrace + 1, request);
        lastTrace++;
        return started;
    }

    /** The same, with an id that another chose. A trace that has it already goes on. */
    public Status start(long id, Request request) {
        if (traces.containsKey(id)) {
            return traces.get(id).status();
        }
        if (traces.size() == MAX_TRACES) {
            stop(traces.values().stream()
                    .filter(trace -> !trace.active)
                    .findFirst()
                    .orElseThrow(() -> new Refused(Refusal.Reason.LIMIT, MAX_TRACES + " traces are active: stop one"))
                    .id);
        }
        Trace trace = new Trace(
                id, request, Timers.plus(timers.now(), request.duration().toMillis()));
        traces.put(trace.id, trace);
        nextChanges.put(trace.id, timers.at(trace.endsAt, () -> {
            end(trace);
            nextChanges.put(trace.id, timers.after(KEPT_MILLIS, () -> stop(trace.id)));
        }));
        byEntry.replaceAll((entry, story) -> story.alsoFor(trace));
        on = true;
        return trace.status();
    }

    /** Ends and forgets a trace, and says whether there was one. */
    public boolean stop(long id) {
        Trace trace = traces.remove(id);
        if (trace != null) {
            requireNonNull(nextChanges.remove(id)).cancel();
            end(trace);
        }
        return trace != null;
    }

    public List<Status> list() {
        return traces.values().stream().map(Trace::status).toList();
    }

    public Optional<Reading> read(long id, long after, int limit) {
        return Optional.ofNullable(traces.get(id)).map(trace -> trace.read(after, limit));
    }

    /** Begins the story of a message that is at the first of these places. Null if no trace covers any of them. */
    public @Nullable Story begin(List<Address> places, @Nullable Party sender) {
        List<Trace> covering = traces.values().stream()
                .filter(trace -> trace.active && trace.coversAny(places))
                .toList();
        return covering.isEmpty()
                ? null
                : new Story(timers, covering, ++lastMessage, sender == null ? null : sender.clientId(), places.get(0));
    }

    /** The entries with this id continue the story. The oldest are forgotten, and begin anew if they are met again. */
    public void follow(long entryId, Story story) {
        storyBytes += byEntry.put(entryId, story) == null ? story.bytes() : 0;
        while (storyBytes > MAX_STORY_BYTES) {
            storyBytes -= requireNonNull(
                            byEntry.remove(byEntry.keySet().iterator().next()))
                    .bytes();
        }
    }

    /** The story of an entry. One that is older than the trace begins here, if its address is known. */
    public @Nullable Story of(long entryId, @Nullable Address address) {
        Story story = byEntry.get(entryId);
        if (story == null && address != null) {
            story = begin(List.of(address), null);
            if (story != null) {
                follow(entryId, story);
            }
        }
        return story;
    }

    private void end(Trace trace) {
        trace.active = false;
        on = traces.values().stream().anyMatch(each -> each.active);
        if (!on) {
            storyBytes = 0;
            byEntry = new LinkedHashMap<>();
        }
    }
}
