package io.dragoman.server.config;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.AddressPattern;
import io.dragoman.kernel.policy.Policy;
import io.dragoman.kernel.policy.Setting;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads the {@code [[policy]]} tables. */
final class PolicyReader {
    private static final long MAX_COUNT = 1_000_000_000;
    private static final long MAX_BYTES = 1L << 50;
    private static final Duration MAX_DURATION = Duration.ofDays(36_500);

    private static final List<Key<?>> KEYS = List.of(
            new Key<>(Setting.PENDING_LIMIT, value -> value.integer(Setting.UNLIMITED, MAX_COUNT)),
            new Key<>(Setting.PENDING_LIMIT_MULTIPLIER, value -> value.number(0.001, 1_000_000)),
            new Key<>(Setting.SPOOL_LIMIT, value -> value.size(1 << 10, MAX_BYTES)),
            new Key<>(Setting.EVICTION, value -> choice(value, Setting.Eviction.values())),
            new Key<>(Setting.EVICTION_PROPERTY, PolicyReader::propertyName),
            new Key<>(Setting.SLOW_CONSUMER_TIMEOUT, PolicyReader::durationOrOff),
            new Key<>(Setting.RECOVERY, value -> choice(value, Setting.Recovery.values())),
            new Key<>(Setting.RECOVERY_DURATION, PolicyReader::duration),
            new Key<>(Setting.RECOVERY_COUNT, value -> value.integer(1, MAX_COUNT)),
            new Key<>(Setting.DISPATCH, value -> choice(value, Setting.Dispatch.values())),
            new Key<>(Setting.LIMIT_DURABLE, Value::flag),
            new Key<>(Setting.HOLD_UNTIL_SUBSCRIBED, Value::flag),
            new Key<>(Setting.SUBSCRIPTION_EXPIRY, PolicyReader::durationOrOff),
            new Key<>(Setting.SUBSCRIPTION_GRACE, PolicyReader::durationOrOff),
            new Key<>(Setting.PRIORITY, value -> choice(value, Setting.Importance.values())),
            new Key<>(Setting.EXCLUSIVE, Value::flag),
            new Key<>(Setting.TTL, PolicyReader::durationOrOff),
            new Key<>(Setting.MAX_DELIVERIES, value -> value.integer(1, Integer.MAX_VALUE)),
            new Key<>(Setting.REDELIVERY_DELAY, PolicyReader::durationOrOff),
            new Key<>(Setting.REDELIVERY_BACKOFF, value -> value.number(1, 1000)),
            new Key<>(Setting.MAX_REDELIVERY_DELAY, PolicyReader::duration),
            new Key<>(Setting.DEAD_LETTER, PolicyReader::deadLetter),
            new Key<>(
                    Setting.MAX_MESSAGES,
                    value -> value.is(Setting.UNLIMITED) ? Setting.UNLIMITED : value.integer(1, MAX_COUNT)),
            new Key<>(
                    Setting.MAX_SIZE,
                    value -> value.is(Setting.UNLIMITED) ? Setting.UNLIMITED : value.size(1 << 10, MAX_BYTES)),
            new Key<>(Setting.WHEN_FULL, value -> choice(value, Setting.WhenFull.values())),
            new Key<>(Setting.DEDUP_WINDOW, value -> value.integer(1, MAX_COUNT)),
            new Key<>(Setting.COMPRESSION, value -> choice(value, Setting.Compression.values())),
            new Key<>(Setting.JOURNAL, Value::text),
            new Key<>(Setting.EVENTS, PolicyReader::events),
            new Key<>(Setting.UNTYPED_BODY, value -> choice(value, Setting.UntypedBody.values())));

    private PolicyReader() {}

    static List<Policy> policies(List<Table> tables) {
        List<Policy> policies = tables.stream().map(PolicyReader::policy).toList();
        for (int i = 0; i < policies.size(); i++) {
            new PolicyCheck(tables.get(i), policies.get(i), policies).run();
        }
        return policies;
    }

    /** How a value of one of the settings' enums is written. */
    static String spelling(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    private static Policy policy(Table table) {
        table.allowOnly(Stream.concat(Stream.of("match"), KEYS.stream().map(key -> key.setting.key()))
                .toArray(String[]::new));
        Value match = table.required("match");
        Policy policy = Policy.of(RoutingReader.address(match, AddressPattern::parse));
        if (table.values().size() == 1) {
            throw match.mistake("this policy sets nothing. Add a key such as max_deliveries or pending_limit.");
        }
        for (Key<?> key : KEYS) {
            policy = key.addTo(policy, table);
        }
        return policy;
    }

    private static <E extends Enum<E>> E choice(Value value, E[] constants) {
        List<String> words =
                Arrays.stream(constants).map(PolicyReader::spelling).toList();
        return constants[words.indexOf(value.choice(words))];
    }

    private static Duration duration(Value value) {
        return value.duration(Duration.ofMillis(1), MAX_DURATION);
    }

    private static Duration durationOrOff(Value value) {
        return value.duration(Duration.ZERO, MAX_DURATION);
    }

    private static String propertyName(Value value) {
        String name = value.text().strip();
        if (name.isEmpty()) {
            throw value.mistake("it is empty. Name the property whose values tell messages apart.");
        }
        return name;
    }

    private static Set<Setting.Report> events(Value value) {
        return value.anyNumber().stream()
                .map(each -> choice(each, Setting.Report.values()))
                .collect(Collectors.toUnmodifiableSet());
    }

    private static Address deadLetter(Value value) {
        Address address = RoutingReader.address(value, AddressPattern::parse).exactAddress();
        if (address == null || !address.isQueue() || address.isTemporary()) {
            throw value.mistake("\"" + value.text() + "\" is not one lasting queue, such as \"queue://DLQ\"");
        }
        return address;
    }

    private record Key<T>(Setting<T> setting, Function<Value, T> reader) {
        Policy addTo(Policy policy, Table table) {
            Value value = table.optional(setting.key()).orElse(null);
            if (value == null) {
                return policy;
            }
            if (!setting.appliesTo(policy.match().kind())) {
                String kinds = policy.match().kind() == Address.Kind.QUEUE ? "topics" : "queues";
                throw value.mistake("it applies only to " + kinds + ", and this policy matches " + policy.match());
            }
            return policy.with(setting, reader.apply(value));
        }
    }
}
