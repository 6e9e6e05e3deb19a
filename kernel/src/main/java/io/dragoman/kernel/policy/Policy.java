package io.dragoman.kernel.policy;

import io.dragoman.api.message.AddressPattern;
import java.util.HashMap;
import java.util.Map;

/** Settings for the destinations that match a pattern. What it does not set is left to a less specific policy. */
public record Policy(AddressPattern match, Map<Setting<?>, Object> values) {
    /** A policy that sets nothing yet. */
    public static Policy of(AddressPattern match) {
        return new Policy(match, Map.of());
    }

    public <T> Policy with(Setting<T> setting, T value) {
        Map<Setting<?>, Object> more = new HashMap<>(values);
        more.put(setting, value);
        return new Policy(match, Map.copyOf(more));
    }

    public boolean sets(Setting<?> setting) {
        return values.containsKey(setting);
    }
}
