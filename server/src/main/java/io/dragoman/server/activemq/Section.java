package io.dragoman.server.activemq;

import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** One TOML table of a {@link Draft}. What cannot stand is kept as a comment, for the user to mend. */
final class Section {
    private final String header;
    private final Element origin;
    private final Map<String, Entry> entries = new LinkedHashMap<>();
    private final Set<String> disabledKeys = new HashSet<>();
    private String comment = "";
    private boolean disabled;

    private record Entry(Object value, Element origin, boolean essential) {}

    /** A line of the file, with the key that it sets; the header's key is empty. */
    record Line(String text, Section section, String key) {}

    Section(String header, Element origin) {
        this.header = header;
        this.origin = origin;
    }

    /** @param value a number, a boolean, a collection, a map, or else something to be written as text */
    Section set(String key, Object value, Element source) {
        Entry earlier = entries.put(key, new Entry(value, source, false));
        if (earlier != null && !earlier.value.equals(value)) {
            earlier.origin.remark("its " + key + " gives way to that of line " + source.line());
        }
        return this;
    }

    /** Sets a key without which the table would mean something else. */
    Section require(String key, Object value) {
        entries.put(key, new Entry(value, origin, true));
        return this;
    }

    /** Gives it a name, in a comment, unless that is empty. */
    Section named(String name) {
        comment = name.isEmpty() ? "" : " # " + quoted(name);
        return this;
    }

    boolean has(String key) {
        return entries.containsKey(key);
    }

    Element origin() {
        return origin;
    }

    void disable(String reason) {
        disabled = true;
        origin.remark("its " + header + " is commented out: " + reason);
    }

    /** Returns false if that was done before, and so changes nothing. */
    boolean disable(String key, String reason) {
        Entry entry = entries.get(key);
        if (disabled || disabledKeys.contains(key)) {
            return false;
        }
        if (entry == null || entry.essential) {
            disable(reason);
        } else {
            disabledKeys.add(key);
            entry.origin.remark("its " + key + " is commented out: " + reason);
        }
        return true;
    }

    /** A policy that only matches is not valid, and nor is it of use. */
    void addLinesTo(List<Line> lines) {
        if (entries.keySet().stream().allMatch("match"::equals)) {
            return;
        }
        boolean off = disabled || entries.keySet().stream().allMatch(key -> key.equals("match") || isOff(key));
        lines.add(new Line("", this, ""));
        lines.add(new Line((off ? "# " : "") + header + comment, this, ""));
        entries.forEach((key, entry) ->
                lines.add(new Line((off || isOff(key) ? "# " : "") + key + " = " + toml(entry.value), this, key)));
    }

    private boolean isOff(String key) {
        return disabledKeys.contains(key);
    }

    private static String toml(Object value) {
        if (value instanceof Collection<?> elements) {
            return elements.stream().map(Section::toml).collect(Collectors.joining(", ", "[", "]"));
        }
        if (value instanceof Map<?, ?> table) {
            return table.entrySet().stream()
                    .map(member -> member.getKey() + " = " + toml(member.getValue()))
                    .sorted()
                    .collect(Collectors.joining(", ", "{ ", " }"));
        }
        return value instanceof Number || value instanceof Boolean ? value.toString() : quoted(value.toString());
    }

    private static String quoted(String text) {
        StringBuilder quoted = new StringBuilder("\"");
        text.replace("${", "$${").codePoints().forEach(character -> {
            if (character == '"' || character == '\\') {
                quoted.append('\\').appendCodePoint(character);
            } else if ((character >= ' ' && character <= '~') || Character.isLetterOrDigit(character)) {
                quoted.appendCodePoint(character);
            } else {
                quoted.append(String.format(Locale.ROOT, "\\U%08X", character));
            }
        });
        return quoted.append('"').toString();
    }
}
