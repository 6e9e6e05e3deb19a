package io.dragoman.kernel.policy;

import io.dragoman.api.message.AddressPattern;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The settings in force somewhere: for each, that of the most specific policy that sets it, or the default. */
public final class Rules {
    private final Object[] values =
            Setting.all().stream().map(setting -> setting.fallback).toArray();
    private @Nullable AddressPattern limitedBy;

    Rules(List<Policy> leastSpecificFirst) {
        for (Policy policy : leastSpecificFirst) {
            if (policy.sets(Setting.PENDING_LIMIT) || policy.sets(Setting.PENDING_LIMIT_MULTIPLIER)) {
                values[Setting.PENDING_LIMIT_MULTIPLIER.index] = Setting.PENDING_LIMIT_MULTIPLIER.fallback;
                limitedBy = policy.match();
            }
            policy.values().forEach((setting, value) -> values[setting.index] = value);
        }
        if (pendingLimit(1) == Setting.UNLIMITED) {
            limitedBy = null;
        }
    }

    @SuppressWarnings("unchecked") // Policy.with lets in only a value of the setting's type.
    public <T> T get(Setting<T> setting) {
        return (T) values[setting.index];
    }

    public long millis(Setting<Duration> setting) {
        return get(setting).toMillis();
    }

    /** The pattern of the policy that sets the pending limit: its topics share that limit. Null if there is none. */
    public @Nullable AddressPattern limitedBy() {
        return limitedBy;
    }

    /** How many messages a subscription keeps beyond this prefetch, or {@link Setting#UNLIMITED}. */
    public long pendingLimit(int prefetch) {
        double multiplier = get(Setting.PENDING_LIMIT_MULTIPLIER);
        return multiplier > 0 ? (long) (multiplier * prefetch) : get(Setting.PENDING_LIMIT);
    }

    /** How long a message waits after this many failed attempts, one or more. */
    public long redeliveryDelayMillis(int failures) {
        long first = millis(Setting.REDELIVERY_DELAY);
        double grown = first == 0 ? 0 : first * Math.pow(get(Setting.REDELIVERY_BACKOFF), failures - 1);
        return Math.max(first, (long) Math.min(grown, (double) millis(Setting.MAX_REDELIVERY_DELAY)));
    }
}
