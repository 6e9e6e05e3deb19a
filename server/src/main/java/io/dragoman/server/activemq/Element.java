package io.dragoman.server.activemq;

import io.dragoman.server.config.Units;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.stream.Stream;

/**
 * An XML element that remembers what has been asked of it. Whoever asks for a child or an attribute must carry it over
 * or leave a note. All the rest gets its note from {@link #notes}, so nothing can be forgotten in silence.
 */
final class Element {
    private final String name;
    private final int line;
    private final Map<String, String> attributes;
    private final List<Element> children = new ArrayList<>();
    private final Set<String> askedAttributes = new HashSet<>();
    private final List<Note> notes = new ArrayList<>();
    private boolean hasText;
    private boolean asked;
    private boolean leftOut;

    Element(String name, int line, Map<String, String> attributes) {
        this.name = name;
        this.line = line;
        this.attributes = attributes;
    }

    void add(Element child) {
        children.add(child);
    }

    void addText() {
        hasText = true;
    }

    String name() {
        return name;
    }

    int line() {
        return line;
    }

    /** The children, without asking for them. */
    List<Element> peek() {
        return children;
    }

    /** An attribute as it is, without asking for it. Empty if there is none. */
    String peek(String attribute) {
        return attributes.getOrDefault(attribute, "");
    }

    Element ask() {
        asked = true;
        return this;
    }

    /** The elements at the end of a path of names. */
    List<Element> all(String... path) {
        List<Element> found = List.of(this);
        for (String step : path) {
            found = found.stream()
                    .flatMap(parent -> parent.children.stream())
                    .filter(child -> child.name.equals(step))
                    .map(Element::ask)
                    .toList();
        }
        return found;
    }

    /** The first at the end of a path. Any others are left out. */
    Optional<Element> one(String... path) {
        List<Element> found = all(path);
        found.stream().skip(1).forEach(repeat -> repeat.leaveOut("only the first counts"));
        return found.stream().findFirst();
    }

    /** An attribute, with any placeholders that have no value still in it. */
    Optional<String> unresolved(String attribute) {
        askedAttributes.add(attribute);
        return Optional.ofNullable(attributes.get(attribute));
    }

    Optional<String> text(String attribute) {
        return parsed(attribute, Function.identity());
    }

    Optional<Long> number(String attribute) {
        return parsed(attribute, text -> Long.parseLong(text.strip()));
    }

    Optional<Double> decimal(String attribute) {
        return parsed(attribute, Double::valueOf);
    }

    Optional<Long> size(String attribute) {
        return parsed(attribute, Units::parseSize);
    }

    /** Spring's spellings. */
    boolean flag(String attribute, boolean fallback) {
        return parsed(attribute, text -> {
                    if (!text.matches("(?i)\\s*(true|on|yes|1|false|off|no|0)\\s*")) {
                        throw new IllegalArgumentException("\"" + text + "\" is neither true nor false");
                    }
                    return text.matches("(?i)\\s*(true|on|yes|1)\\s*");
                })
                .orElse(fallback);
    }

    /** Empty, with a note, if it has a placeholder or the parser throws {@link IllegalArgumentException}. */
    <T> Optional<T> parsed(String attribute, Function<String, T> parser) {
        return unresolved(attribute).flatMap(text -> parse(attribute, text, parser));
    }

    /** The same for a part of an attribute. */
    <T> Optional<T> parse(String part, String text, Function<String, T> parser) {
        Matcher placeholder = XmlFile.PLACEHOLDER.matcher(text);
        if (placeholder.find()) {
            leaveOut(part, "${" + placeholder.group(1) + "} has no value. Give it one with -D or --properties");
            return Optional.empty();
        }
        if (text.contains("#{")) {
            leaveOut(part, "a Spring expression is not evaluated");
            return Optional.empty();
        }
        try {
            return Optional.of(parser.apply(text));
        } catch (NumberFormatException notANumber) {
            leaveOut(part, "\"" + text + "\" is not a number");
        } catch (IllegalArgumentException invalid) {
            leaveOut(part, String.valueOf(invalid.getMessage()));
        }
        return Optional.empty();
    }

    /** One note stands for the element and all that is in it. */
    void leaveOut(String reason) {
        asked = true;
        leftOut = true;
        notes.add(new Note(line, subject(), wholly() + ": " + reason));
    }

    void leaveOut(String part, String reason) {
        askedAttributes.add(part);
        notes.add(new Note(line, subject() + " " + part, "left out: " + reason));
    }

    /** For what was carried over, and is not quite the same. */
    void remark(String difference) {
        notes.add(new Note(line, subject(), difference));
    }

    /** Those that were left, and one for each thing that nobody asked for, here and below. */
    Stream<Note> notes() {
        if (!asked) {
            return Stream.of(new Note(line, subject(), wholly() + Advice.on(name)));
        }
        if (leftOut) {
            return notes.stream();
        }
        List<Note> own = new ArrayList<>(notes);
        attributes.keySet().stream()
                .filter(attribute -> !askedAttributes.contains(attribute))
                .forEach(
                        unasked -> own.add(new Note(line, subject() + " " + unasked, "left out" + Advice.on(unasked))));
        if (hasText) {
            own.add(new Note(line, subject(), "its text is left out"));
        }
        return Stream.concat(own.stream(), children.stream().flatMap(Element::notes));
    }

    private String wholly() {
        return children.isEmpty() ? "left out" : "left out, with all in it";
    }

    private String subject() {
        String type = peek("class");
        String label = type.isEmpty() ? peek("name") : type.substring(type.lastIndexOf('.') + 1);
        return "<" + name + (label.isEmpty() ? "" : " " + label) + ">";
    }
}
