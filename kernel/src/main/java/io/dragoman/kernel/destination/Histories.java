package io.dragoman.kernel.destination;

import static java.util.Objects.requireNonNull;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.AddressPattern;
import io.dragoman.kernel.backlog.Backlog;
import io.dragoman.kernel.backlog.Entry;
import io.dragoman.kernel.backlog.Lane;
import io.dragoman.kernel.feed.Facilities;
import io.dragoman.kernel.limit.Quota;
import io.dragoman.kernel.policy.Rules;
import io.dragoman.kernel.policy.Setting;
import io.dragoman.kernel.routing.PatternTree;
import io.dragoman.kernel.time.Timers;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The recent messages of topics with a recovery policy. Each topic's are a backlog that nobody consumes, whose labels are
 * their times of arrival. A restart loses them, and when the quota is full the longest quiet topic's go.
 */
final class Histories {
    private static final int HISTORY_BYTES = 900;
    private static final long SWEEP_SLACK_MILLIS = 1000;
    private static final int CROWDED_PERCENT = 60;

    private final Facilities facilities;
    private final Quota quota;
    private final PatternTree<History> byPattern = new PatternTree<>();
    private final Map<Address, History> quietestFirst = new LinkedHashMap<>(16, 0.75f, true);

    Histories(Facilities facilities) {
        this.facilities = facilities;
        quota = facilities.budget().quota("topic histories");
    }

    void add(Arrival arrival) {
        Address topic = arrival.message().address();
        History history = quietestFirst.get(topic);
        if (history == null) {
            while (!quota.hasRoomFor(cost(topic)) && !quietestFirst.isEmpty()) {
                clear(quietestFirst.keySet().iterator().next());
            }
            history = new History(topic, arrival.rules());
            quietestFirst.put(topic, history);
            byPattern.put(AddressPattern.exactly(topic), history);
            quota.take(cost(topic));
        }
        history.add(arrival);
    }

    /** Visits what each matching topic has to replay now. */
    void forEachWithin(AddressPattern pattern, BiConsumer<Address, Backlog> visitor) {
        byPattern.forEachWithin(pattern, history -> {
            history.trim();
            visitor.accept(history.topic, history.backlog);
        });
    }

    void rulesChanged() {
        for (History history : List.copyOf(quietestFirst.values())) {
            Rules rules = facilities.policies().at(history.topic);
            if (rules.get(Setting.RECOVERY) == Setting.Recovery.NONE) {
                clear(history.topic);
            } else {
                history.follow(rules);
            }
        }
    }

    void clear(Address topic) {
        History history = quietestFirst.remove(topic);
        if (history != null) {
            byPattern.remove(AddressPattern.exactly(topic));
            quota.give(cost(topic));
            history.backlog.delete();
            if (history.sweep != null) {
                history.sweep.cancel();
            }
        }
    }

    private static long cost(Address topic) {
        return HISTORY_BYTES + Interests.cost(AddressPattern.exactly(topic));
    }

    private final class History {
        final Address topic;
        final Backlog backlog = facilities.storage().transientBacklog();
        Timers.@Nullable Timer sweep;

        private final int lane;
        private long maxMessages;
        private long maxBytes;
        private long maxAgeMillis;

        History(Address topic, Rules rules) {
            this.topic = topic;
            lane = Lane.of(rules.get(Setting.PRIORITY).level(), 0);
            follow(rules);
        }

        void follow(Rules rules) {
            Setting.Recovery recovery = rules.get(Setting.RECOVERY);
            maxMessages = switch (recovery) {
                case NONE, LAST_IMAGE -> 1;
                case COUNT -> rules.get(Setting.RECOVERY_COUNT);
                case TIMED -> Long.MAX_VALUE;
            };
            maxBytes = rules.get(Setting.SPOOL_LIMIT);
            maxAgeMillis = recovery == Setting.Recovery.TIMED ? rules.millis(Setting.RECOVERY_DURATION) : Timers.NEVER;
        }

        void add(Arrival arrival) {
            if (backlog.size() > 0 && facilities.budget().isFilledTo(CROWDED_PERCENT)) {
                backlog.remove(requireNonNull(oldest()));
            }
            backlog.add(
                    arrival.id(),
                    arrival.parcel(),
                    lane,
                    arrival.flags(),
                    arrival.marks().withLabel(facilities.timers().now()));
            trim();
            if (sweep == null && maxAgeMillis != Timers.NEVER) {
                sweepLater();
            }
        }

        void trim() {
            for (Entry oldest = oldest(); oldest != null && isSurplus(oldest); oldest = oldest()) {
                backlog.remove(oldest);
            }
        }

        private boolean isSurplus(Entry oldest) {
            return backlog.size() > maxMessages
                    || backlog.bytes() > maxBytes
                    || facilities.timers().now() - oldest.marks().label() > maxAgeMillis;
        }

        private void sweepLater() {
            Entry oldest = oldest();
            long dueAt = oldest == null ? 0 : Timers.plus(oldest.marks().label(), maxAgeMillis);
            sweep = facilities.timers().at(Timers.plus(dueAt, SWEEP_SLACK_MILLIS), () -> {
                trim();
                if (backlog.size() == 0) {
                    clear(topic);
                } else {
                    sweepLater();
                }
            });
        }

        private @Nullable Entry oldest() {
            return backlog.leastWorthKeeping(any -> true);
        }
    }
}
