package io.dragoman.server.explain;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.AddressPattern;
import io.dragoman.kernel.policy.Policies;
import io.dragoman.kernel.policy.Policy;
import io.dragoman.kernel.policy.Setting;
import io.dragoman.server.config.Units;
import java.time.Duration;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * A key that some policy sets for an address.
 *
 * @param value as a configuration would write it
 * @param match the pattern of the policy that wins
 */
public record SettingInForce(String key, String value, AddressPattern match) {
    /** By key. What is left at its default is not among them. */
    public static List<SettingInForce> at(Address address, Policies policies) {
        Map<Setting<?>, SettingInForce> winners = new HashMap<>();
        for (Policy policy : policies.matching(address)) {
            if (policy.sets(Setting.PENDING_LIMIT) || policy.sets(Setting.PENDING_LIMIT_MULTIPLIER)) {
                winners.remove(Setting.PENDING_LIMIT);
                winners.remove(Setting.PENDING_LIMIT_MULTIPLIER);
            }
            policy.values()
                    .forEach((setting, value) -> winners.put(
                            setting, new SettingInForce(setting.key(), written(setting, value), policy.match())));
        }
        return winners.values().stream()
                .sorted(Comparator.comparing(SettingInForce::key))
                .toList();
    }

    private static String written(Setting<?> setting, Object value) {
        if (value instanceof Duration duration) {
            return duration.isZero() ? "0s" : Units.format(duration);
        }
        if (value instanceof Enum<?> choice) {
            return choice.name().toLowerCase(Locale.ROOT).replace('_', '-');
        }
        if (value instanceof Collection<?> choices) {
            return choices.stream()
                    .map(choice -> written(setting, choice))
                    .sorted()
                    .collect(Collectors.joining(", ", "[", "]"));
        }
        boolean size = setting.equals(Setting.MAX_SIZE) || setting.equals(Setting.SPOOL_LIMIT);
        return size && value instanceof Long bytes && bytes > 0 ? Units.formatSize(bytes) : value.toString();
    }
}
