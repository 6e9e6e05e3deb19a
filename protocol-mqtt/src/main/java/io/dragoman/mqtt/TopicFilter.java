package io.dragoman.mqtt;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.AddressPattern;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a topic filter asks for.
 *
 * @param group the share name of {@code $share/GROUP/FILTER}
 */
record TopicFilter(AddressPattern pattern, @Nullable String group) {
    private static final String SHARE_PREFIX = "$share/";

    static boolean isShared(String filter) {
        return filter.startsWith(SHARE_PREFIX);
    }

    /** Throws a {@link Violation} for a filter that the specification does not allow. */
    static void checkSyntax(String filter) {
        String group = groupOf(filter);
        if (group != null && (group.isEmpty() || TopicName.hasWildcard(group))) {
            throw Violation.protocolError(Violation.quoted(filter) + " is not $share/GROUP/FILTER");
        }
        String levels = withoutGroup(filter, group);
        if (levels.isEmpty()) {
            throw Violation.protocolError("a topic filter is empty");
        }
        int last = levels.length() - 1;
        for (int i = 0; i <= last; i++) {
            char character = levels.charAt(i);
            boolean startsLevel = i == 0 || levels.charAt(i - 1) == '/';
            boolean endsLevel = i == last || levels.charAt(i + 1) == '/';
            if ((character == '+' && !(startsLevel && endsLevel))
                    || (character == '#' && !(startsLevel && i == last))) {
                throw Violation.protocolError(
                        "the " + character + " in the topic filter " + Violation.quoted(filter) + " is misplaced");
            }
        }
    }

    /** Reads a filter of good syntax. Throws {@link IllegalArgumentException} for one that the broker cannot serve. */
    static TopicFilter parse(String filter) {
        String group = groupOf(filter);
        String levels = withoutGroup(filter, group);
        if (levels.startsWith(TopicName.QUEUE_PREFIX)) {
            if (group != null || TopicName.hasWildcard(levels)) {
                throw new IllegalArgumentException("a queue is read by its whole name, without wildcards or $share");
            }
            String name = TopicName.swapSeparators(levels.substring(TopicName.QUEUE_PREFIX.length()));
            return new TopicFilter(AddressPattern.exactly(Address.queue(name)), null);
        }
        List<String> segments = new ArrayList<>();
        for (String level : levels.split("/", -1)) {
            if (!level.equals("#")) {
                segments.add(level.equals("+") ? AddressPattern.ANY : TopicName.swapSeparators(level));
            }
        }
        return new TopicFilter(new AddressPattern(Address.Kind.TOPIC, segments, levels.endsWith("#")), group);
    }

    /** Null if the filter is not shared, and empty if no slash ends the share name. */
    private static @Nullable String groupOf(String filter) {
        if (!isShared(filter)) {
            return null;
        }
        int end = filter.indexOf('/', SHARE_PREFIX.length());
        return end < 0 ? "" : filter.substring(SHARE_PREFIX.length(), end);
    }

    private static String withoutGroup(String filter, @Nullable String group) {
        return group == null ? filter : filter.substring(SHARE_PREFIX.length() + group.length() + 1);
    }
}
