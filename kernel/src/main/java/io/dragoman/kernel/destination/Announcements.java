package io.dragoman.kernel.destination;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.AddressPattern;
import io.dragoman.api.session.advanced.Watcher;
import io.dragoman.kernel.routing.PatternTree;
import java.util.LinkedHashSet;
import java.util.Set;

/** Tells watchers, and the event topics, of destinations that come and go. */
public final class Announcements {
    private final Events events;
    private final PatternTree<Set<Watcher>> byPattern = new PatternTree<>();
    private int watches;

    Announcements(Events events) {
        this.events = events;
    }

    /** The watcher is called in the middle of other work, so it must not create or delete a destination. */
    public void watch(AddressPattern pattern, Watcher watcher) {
        Set<Watcher> watchers = byPattern.get(pattern);
        if (watchers == null) {
            watchers = new LinkedHashSet<>();
            byPattern.put(pattern, watchers);
        }
        watches += watchers.add(watcher) ? 1 : 0;
    }

    public void unwatch(AddressPattern pattern, Watcher watcher) {
        Set<Watcher> watchers = byPattern.get(pattern);
        if (watchers != null && watchers.remove(watcher)) {
            watches--;
            if (watchers.isEmpty()) {
                byPattern.remove(pattern);
            }
        }
    }

    boolean isAnyoneListening() {
        return watches > 0 || events.isHeard(Event.Kind.DESTINATION_CREATED);
    }

    void created(Address address) {
        watchersOf(address).forEach(watcher -> watcher.created(address));
        events.destination(Event.Kind.DESTINATION_CREATED, address);
    }

    void deleted(Address address) {
        watchersOf(address).forEach(watcher -> watcher.deleted(address));
        events.destination(Event.Kind.DESTINATION_DELETED, address);
    }

    private Set<Watcher> watchersOf(Address address) {
        Set<Watcher> watchers = new LinkedHashSet<>();
        byPattern.forEachMatching(address, watchers::addAll);
        return watchers;
    }
}
