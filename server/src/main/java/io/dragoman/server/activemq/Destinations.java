package io.dragoman.server.activemq;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.AddressPattern;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** Reads ActiveMQ's names for destinations. */
final class Destinations {
    static final List<AddressPattern> ALL =
            List.of(AddressPattern.parse("queue://>"), AddressPattern.parse("topic://>"));

    private Destinations() {}

    /** Those of the attributes {@code queue}, {@code topic}, {@code tempQueue} and {@code tempTopic}. */
    static List<AddressPattern> of(Element entry) {
        List<AddressPattern> patterns = new ArrayList<>();
        for (Address.Kind kind : Address.Kind.values()) {
            entry.parsed(word(kind), names -> parse(kind, names)).ifPresent(patterns::addAll);
            if (entry.flag(kind == Address.Kind.QUEUE ? "tempQueue" : "tempTopic", false)) {
                patterns.add(new AddressPattern(kind, List.of(Address.TEMPORARY), true));
            }
        }
        return patterns;
    }

    /** Those of the children {@code <queue>} and {@code <topic>}. */
    static List<AddressPattern> within(Element parent) {
        List<AddressPattern> patterns = new ArrayList<>();
        for (Address.Kind kind : Address.Kind.values()) {
            for (Element destination : parent.all(word(kind))) {
                destination.parsed("physicalName", names -> parse(kind, names)).ifPresent(patterns::addAll);
            }
        }
        return patterns;
    }

    /** Commas divide a composite name, whose parts may say their own kind. */
    static List<AddressPattern> parse(Address.Kind kind, String names) {
        if (names.contains("{") || names.contains("}")) {
            throw new IllegalArgumentException("a configuration cannot name a destination that has braces");
        }
        return Arrays.stream(names.split(",", -1))
                .map(String::strip)
                .map(name -> AddressPattern.parse(Address.Kind.of(name) == null ? kind.scheme() + name : name))
                .toList();
    }

    private static String word(Address.Kind kind) {
        return kind.name().toLowerCase(Locale.ROOT);
    }
}
