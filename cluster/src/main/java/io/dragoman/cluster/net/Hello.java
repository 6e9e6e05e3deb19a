package io.dragoman.cluster.net;

import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What a node says of itself when a link opens.
 *
 * @param folder tells its data folder from any other that has had its name
 * @param settings what members must agree on. A node leaves out what it does not know yet
 */
public record Hello(String node, String folder, Map<String, String> settings) {
    /** The first setting that both have and that differs, in words for an operator; null if there is none. */
    public @Nullable String disagreement(Hello other) {
        for (Map.Entry<String, String> own : new TreeMap<>(settings).entrySet()) {
            String theirs = other.settings.get(own.getKey());
            if (theirs != null && !theirs.equals(own.getValue())) {
                return node + " has " + own.getKey() + " = " + own.getValue() + ", but " + other.node + " has "
                        + theirs;
            }
        }
        return null;
    }
}
