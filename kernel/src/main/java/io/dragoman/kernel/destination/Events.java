package io.dragoman.kernel.destination;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.Message;
import io.dragoman.api.message.Property;
import io.dragoman.kernel.backlog.Conveyor;
import io.dragoman.kernel.backlog.Entry;
import io.dragoman.kernel.backlog.Marks;
import io.dragoman.kernel.backlog.Storage;
import io.dragoman.kernel.feed.Facilities;
import io.dragoman.kernel.feed.Feed;
import io.dragoman.kernel.limit.Refused;
import io.dragoman.kernel.policy.Setting;
import io.dragoman.kernel.time.Agenda;
import java.util.ArrayDeque;
import java.util.EnumMap;
import java.util.Map;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * Publishes what happens on {@code topic://$events.KIND}. An event that nobody would get is never made, and there are no
 * events about events, which could feed themselves.
 */
public final class Events extends Agenda.Job {
    static final String ROOT = "$events";

    // Reports about messages that must first be read from the disk. Past this many they are left out.
    private static final int MAX_UNREAD = 1_000_000;

    private final Facilities facilities;
    private final Destinations destinations;
    private final Map<Event.Kind, Outlet> outlets = new EnumMap<>(Event.Kind.class);
    private final Queue<Message> unsent = new ArrayDeque<>();
    private final Map<Setting.Report, Conveyor> unread = new EnumMap<>(Setting.Report.class);

    Events(Facilities facilities, Destinations destinations) {
        this.facilities = facilities;
        this.destinations = destinations;
    }

    static boolean isEventTopic(Address address) {
        String name = address.name();
        return name.startsWith(ROOT)
                && !address.isQueue()
                && (name.length() == ROOT.length() || name.charAt(ROOT.length()) == '.');
    }

    public void client(boolean connected, String peer, ClientName name) {
        Event.Kind kind = connected ? Event.Kind.CLIENT_CONNECTED : Event.Kind.CLIENT_DISCONNECTED;
        if (isHeard(kind)) {
            send(kind, new Event(kind, peer, now()).with("client_id", name.id()));
        }
    }

    void destination(Event.Kind kind, Address address) {
        if (!isEventTopic(address) && isHeard(kind)) {
            send(kind, new Event(kind, address.toString(), now()));
        }
    }

    void slowConsumer(Feed subscription, Address topic) {
        Event.Kind kind = Event.Kind.SLOW_CONSUMER;
        if (!isEventTopic(topic) && isHeard(kind)) {
            send(
                    kind,
                    new Event(kind, topic.toString(), now())
                            .with("subscription", subscription.name())
                            .with("matched", subscription.backlog().waiting())
                            .with("discarded", subscription.counters().discarded()));
        }
    }

    void about(Event.Kind kind, Message message, @Nullable String reason) {
        if (isHeard(kind) && !isEvent(message)) {
            Event event = Event.about(kind, message, now());
            send(kind, reason == null ? event : event.with("reason", reason));
        }
    }

    /** Tells of an entry that is about to be removed, if the policy for its message asks. */
    void report(Setting.Report report, Entry entry) {
        if (!isHeard(kindOf(report))) {
            return;
        }
        Message message = entry.message();
        Conveyor conveyor = unread.computeIfAbsent(report, this::conveyorFor);
        if (message != null && conveyor.size() == 0) {
            reportIfAsked(report, message);
        } else if (conveyor.size() < MAX_UNREAD && !facilities.budget().isFilledTo(100)) {
            conveyor.add(entry, Marks.NONE);
        }
    }

    void rulesChanged() {
        outlets.clear();
    }

    boolean isHeard(Event.Kind kind) {
        Outlet outlet = outlets.get(kind);
        if (outlet == null) {
            outlet = new Outlet(kind.topic(), junctionAt(kind.topic()));
            outlets.put(kind, outlet);
        }
        destinations.junctions().refresh(outlet.topic, outlet.junction);
        return outlet.junction.isHeard();
    }

    // An event arises in the middle of other work, so it is sent afterwards.
    @Override
    protected void run() {
        while (!unsent.isEmpty()) {
            destinations.router().sendEvent(unsent.remove());
            if (facilities.storage().isStrained()) {
                facilities.agenda().add(this);
                return;
            }
        }
    }

    private Junction junctionAt(Address topic) {
        try {
            return destinations.junctions().make(topic);
        } catch (Refused leadsNowhere) {
            return destinations
                    .junctions()
                    .unrouted(topic, facilities.policies().defaults());
        }
    }

    private Conveyor conveyorFor(Setting.Report report) {
        Storage storage = facilities.storage();
        return new Conveyor(
                storage,
                facilities.timers(),
                storage.transientBacklog(),
                (entry, message) -> reportIfAsked(report, message));
    }

    private void reportIfAsked(Setting.Report report, Message message) {
        if (facilities.policies().at(message.address()).get(Setting.EVENTS).contains(report)) {
            about(kindOf(report), message, null);
        }
    }

    private void send(Event.Kind kind, Event event) {
        unsent.add(event.to(kind.topic()).build());
        facilities.agenda().add(this);
    }

    private long now() {
        return facilities.timers().now();
    }

    private static Event.Kind kindOf(Setting.Report report) {
        return report == Setting.Report.CONSUMED ? Event.Kind.CONSUMED : Event.Kind.DISCARDED;
    }

    private static boolean isEvent(Message message) {
        Property source = message.amended() ? message.property(Property.SOURCE) : null;
        return source == null
                ? isEventTopic(message.address())
                : source.text().startsWith(Address.Kind.TOPIC.scheme() + ROOT + ".");
    }

    private record Outlet(Address topic, Junction junction) {}
}
