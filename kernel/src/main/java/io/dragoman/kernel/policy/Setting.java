package io.dragoman.kernel.policy;

import io.dragoman.api.message.Address;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;

/** One key of a policy, with its default and the kinds of destination that it can apply to. */
public final class Setting<T> {
    /** As a limit: there is none. */
    public static final long UNLIMITED = -1;

    private static final List<Setting<?>> ALL = new ArrayList<>();

    public static final Setting<Long> PENDING_LIMIT = forTopics("pending_limit", UNLIMITED);
    /** Zero leaves it to {@link #PENDING_LIMIT}. Of the two, the more specific one counts. */
    public static final Setting<Double> PENDING_LIMIT_MULTIPLIER = forTopics("pending_limit_multiplier", 0.0);

    /** Whether a pending limit holds for durable subscriptions too. */
    public static final Setting<Boolean> LIMIT_DURABLE = forTopics("limit_durable", true);

    public static final Setting<Long> SPOOL_LIMIT = forTopics("spool_limit", 1L << 30);
    public static final Setting<Eviction> EVICTION = forTopics("eviction", Eviction.OLDEST);
    public static final Setting<String> EVICTION_PROPERTY = forTopics("eviction_property", "");
    public static final Setting<Recovery> RECOVERY = forTopics("recovery", Recovery.NONE);
    public static final Setting<Long> RECOVERY_COUNT = forTopics("recovery_count", 0L);
    public static final Setting<Boolean> HOLD_UNTIL_SUBSCRIBED = forTopics("hold_until_subscribed", false);
    public static final Setting<Importance> PRIORITY = forTopics("priority", Importance.NORMAL);
    public static final Setting<Boolean> EXCLUSIVE = forQueues("exclusive", false);
    public static final Setting<Long> MAX_MESSAGES = forQueues("max_messages", UNLIMITED);
    public static final Setting<Long> MAX_SIZE = forQueues("max_size", UNLIMITED);
    public static final Setting<WhenFull> WHEN_FULL = forQueues("when_full", WhenFull.BLOCK);
    public static final Setting<Dispatch> DISPATCH = forBoth("dispatch", Dispatch.ROUND_ROBIN);
    public static final Setting<Long> MAX_DELIVERIES = forBoth("max_deliveries", 10L);
    public static final Setting<Double> REDELIVERY_BACKOFF = forBoth("redelivery_backoff", 1.0);
    public static final Setting<Duration> MAX_REDELIVERY_DELAY = forBoth("max_redelivery_delay", Duration.ofDays(1));
    public static final Setting<Address> DEAD_LETTER = forBoth("dead_letter", Address.queue("DLQ"));
    public static final Setting<Long> DEDUP_WINDOW = forBoth("dedup_window", 10_000L);
    public static final Setting<Set<Report>> EVENTS = forBoth("events", Set.of());
    public static final Setting<UntypedBody> UNTYPED_BODY = forBoth("untyped_body", UntypedBody.BYTES);
    public static final Setting<Compression> COMPRESSION = forBoth("compression", Compression.NONE);
    /** The name of the journal that keeps the messages. The main one's is empty. */
    public static final Setting<String> JOURNAL = forBoth("journal", "");

    // For these, zero turns the feature off.
    public static final Setting<Duration> RECOVERY_DURATION = forTopics("recovery_duration", Duration.ZERO);
    public static final Setting<Duration> SLOW_CONSUMER_TIMEOUT = forTopics("slow_consumer_timeout", Duration.ZERO);
    public static final Setting<Duration> SUBSCRIPTION_EXPIRY = forTopics("subscription_expiry", Duration.ZERO);
    public static final Setting<Duration> SUBSCRIPTION_GRACE = forTopics("subscription_grace", Duration.ZERO);
    public static final Setting<Duration> TTL = forBoth("ttl", Duration.ZERO);
    public static final Setting<Duration> REDELIVERY_DELAY = forBoth("redelivery_delay", Duration.ZERO);

    /** Which waiting message a subscription gives up first. */
    public enum Eviction {
        OLDEST,
        LOWEST_PRIORITY,
        UNIQUE_PROPERTY
    }

    /** What a topic keeps for new subscriptions. */
    public enum Recovery {
        NONE,
        LAST_IMAGE,
        TIMED,
        COUNT
    }

    /** A topic's standing among others, lowest first. */
    public enum Importance {
        LOW(0),
        NORMAL(1),
        HIGH(2);

        private final int level;

        Importance(int level) {
            this.level = level;
        }

        public int level() {
            return level;
        }
    }

    /** What a full queue does with another message. */
    public enum WhenFull {
        BLOCK,
        REJECT,
        DROP_OLDEST
    }

    /** Whether consumers take turns, or the oldest is served for as long as it has credit. */
    public enum Dispatch {
        ROUND_ROBIN,
        STRICT_ORDER
    }

    /** The events that are off unless a policy names them. */
    public enum Report {
        CONSUMED,
        DISCARDED
    }

    /** What a body with no hint of its kind is taken for. */
    public enum UntypedBody {
        BYTES,
        TEXT,
        DETECT
    }

    /** How messages are stored. */
    public enum Compression {
        NONE,
        LZ4
    }

    final int index = ALL.size();
    final T fallback;

    private final String key;
    private final Set<Address.Kind> kinds;

    private Setting(String key, T fallback, Address.Kind... kinds) {
        this.key = key;
        this.fallback = fallback;
        this.kinds = Set.of(kinds);
        ALL.add(this);
    }

    public static List<Setting<?>> all() {
        return Collections.unmodifiableList(ALL);
    }

    public String key() {
        return key;
    }

    public boolean appliesTo(Address.Kind kind) {
        return kinds.contains(kind);
    }

    @Override
    public String toString() {
        return key;
    }

    private static <T> Setting<T> forTopics(String key, T fallback) {
        return new Setting<>(key, fallback, Address.Kind.TOPIC);
    }

    private static <T> Setting<T> forQueues(String key, T fallback) {
        return new Setting<>(key, fallback, Address.Kind.QUEUE);
    }

    private static <T> Setting<T> forBoth(String key, T fallback) {
        return new Setting<>(key, fallback, Address.Kind.values());
    }
}
