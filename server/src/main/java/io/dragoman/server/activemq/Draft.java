package io.dragoman.server.activemq;

import io.dragoman.api.message.AddressPattern;
import io.dragoman.server.config.ConfigurationException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * The configuration that is being written. It is put to the broker's own reader, and what that refuses is commented
 * out, so the converters need not repeat its rules.
 */
final class Draft {
    private static final List<String> ORDER = List.of(
            "[[listener]]",
            "[limits]",
            "[store]",
            "[[route]]",
            "[[policy]]",
            "[auth]",
            "[[auth.user]]",
            "[[auth.rule]]");
    private static final Pattern MISTAKE = Pattern.compile("(?s)[^:]*:([0-9]+): (.*?)\\.?");

    private final Map<String, List<Section>> sections = new LinkedHashMap<>();
    private final Map<AddressPattern, Section> policies = new LinkedHashMap<>();

    Draft() {
        ORDER.forEach(header -> sections.put(header, new ArrayList<>()));
    }

    /** Another table of an array, or the one table with such a header. */
    Section section(String header, Element origin) {
        List<Section> alike = sections.computeIfAbsent(header, unused -> new ArrayList<>());
        if (alike.isEmpty() || header.startsWith("[[")) {
            alike.add(new Section(header, origin));
        }
        return alike.get(alike.size() - 1);
    }

    /** The one policy for a pattern. */
    Section policy(AddressPattern match, Element origin) {
        return policies.computeIfAbsent(
                match, unused -> section("[[policy]]", origin).require("match", match));
    }

    /** @param check throws {@link ConfigurationException} for the first mistake in a text */
    List<String> validLines(Consumer<String> check) {
        while (true) {
            List<Section.Line> lines = new ArrayList<>();
            sections.values().forEach(alike -> alike.forEach(section -> section.addLinesTo(lines)));
            try {
                check.accept(lines.stream().map(Section.Line::text).collect(Collectors.joining("\n")));
                return lines.stream().map(Section.Line::text).toList();
            } catch (ConfigurationException mistake) {
                disable(lines, mistake);
            }
        }
    }

    private static void disable(List<Section.Line> lines, ConfigurationException mistake) {
        Matcher parts = MISTAKE.matcher(String.valueOf(mistake.getMessage()));
        int index = parts.matches() ? Integer.parseInt(parts.group(1)) - 1 : -1;
        if (index < 0 || index >= lines.size()) {
            throw mistake;
        }
        Section.Line line = lines.get(index);
        if (!line.section().disable(line.key(), parts.group(2))) {
            throw mistake;
        }
    }
}
