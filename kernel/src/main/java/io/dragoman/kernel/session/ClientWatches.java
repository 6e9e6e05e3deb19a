package io.dragoman.kernel.session;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.AddressPattern;
import io.dragoman.api.session.Refusal;
import io.dragoman.api.session.advanced.Watcher;
import io.dragoman.kernel.destination.Destinations;
import io.dragoman.kernel.destination.Interests;
import io.dragoman.kernel.feed.Facilities;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** One connection's watches on destinations. */
final class ClientWatches {
    private static final int NOTICE_BYTES = 200;
    private static final int WATCH_BYTES = 300;

    private final Destinations destinations;
    private final Client client;
    private final Map<Watcher, Relay> relays = new LinkedHashMap<>(2);
    private long unheardBytes;
    private boolean overrun;

    ClientWatches(Destinations destinations, Client client) {
        this.destinations = destinations;
        this.client = client;
    }

    Due watch(AddressPattern pattern, Watcher watcher) {
        destinations.subscriptionQuota().require(cost(pattern));
        Relay relay = relays.computeIfAbsent(watcher, Relay::new);
        if (relay.patterns.add(pattern)) {
            destinations.subscriptionQuota().take(cost(pattern));
            destinations.announcements().watch(pattern, relay);
        }
        destinations.list(pattern, null, Integer.MAX_VALUE).forEach(relay::created);
        return Due.NOW;
    }

    void unwatch(Watcher watcher) {
        Relay relay = relays.remove(watcher);
        if (relay != null) {
            for (AddressPattern pattern : relay.patterns) {
                destinations.subscriptionQuota().give(cost(pattern));
                destinations.announcements().unwatch(pattern, relay);
            }
        }
    }

    void closeAll() {
        List.copyOf(relays.keySet()).forEach(this::unwatch);
    }

    // Notices cannot wait for room, as they must come before the messages that name their destinations.
    void tell(String name, Runnable onArrival) {
        Facilities facilities = client.facilities();
        if (overrun) {
            return;
        }
        client.outbox().notice(NOTICE_BYTES + name.length(), onArrival);
        unheardBytes = Math.min(
                unheardBytes + NOTICE_BYTES + name.length(), client.outbox().unwrittenBytes());
        if (unheardBytes > facilities.budget().unitBytes()) {
            overrun = true;
            facilities
                    .timers()
                    .after(
                            0,
                            () -> client.end(new Refusal(
                                    Refusal.Reason.TOO_SLOW,
                                    "the client has not kept up with the news of destinations")));
        }
    }

    private static long cost(AddressPattern pattern) {
        return WATCH_BYTES + Interests.cost(pattern);
    }

    private final class Relay implements Watcher {
        final Set<AddressPattern> patterns = new LinkedHashSet<>(2);
        private final Watcher plugin;

        Relay(Watcher plugin) {
            this.plugin = plugin;
        }

        @Override
        public void created(Address address) {
            if (client.gatekeeper().maySee(address)) {
                tell(address.name(), () -> plugin.created(address));
            }
        }

        @Override
        public void deleted(Address address) {
            if (client.gatekeeper().maySee(address)) {
                tell(address.name(), () -> plugin.deleted(address));
            }
        }
    }
}
