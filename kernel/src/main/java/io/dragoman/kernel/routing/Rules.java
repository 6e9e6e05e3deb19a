package io.dragoman.kernel.routing;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.AddressPattern;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;

/** The settings in force at one address: for each, that of the most specific matching policy, or the default. */
public record Rules(int maxDeliveries, Address deadLetter) {
    private static final Rules DEFAULTS = new Rules(10, Address.queue("DLQ"));

    /** Of two equally specific policies, the later wins. */
    public static Rules at(Address address, List<Policy> policies) {
        if (policies.isEmpty()) {
            return DEFAULTS;
        }
        List<Policy> leastSpecificFirst = policies.stream()
                .filter(policy -> policy.match().matches(address))
                .sorted(Comparator.comparing(policy -> specificity(policy.match())))
                .toList();
        Rules rules = DEFAULTS;
        for (Policy policy : leastSpecificFirst) {
            rules = new Rules(
                    Objects.requireNonNullElse(policy.maxDeliveries(), rules.maxDeliveries),
                    Objects.requireNonNullElse(policy.deadLetter(), rules.deadLetter));
        }
        return rules;
    }

    /** Sorts as specificity does: at the first segment that differs, a literal beats {@code *}, which beats {@code >}. */
    private static String specificity(AddressPattern pattern) {
        StringBuilder ranks = new StringBuilder();
        pattern.segments().forEach(segment -> ranks.append(segment.equals(AddressPattern.ANY) ? '1' : '2'));
        return ranks.append(pattern.openEnded() ? '0' : '3').toString();
    }
}
