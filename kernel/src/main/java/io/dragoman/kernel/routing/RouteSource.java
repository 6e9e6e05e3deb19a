package io.dragoman.kernel.routing;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.AddressPattern;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;

/**
 * The addresses that a route reads: a pattern in which {@code {name}} is a {@code *} with a name.
 *
 * <p>Each method that reads text throws {@link IllegalArgumentException} with a cause fit for the user.
 */
public final class RouteSource {
    private final String text;
    private final AddressPattern pattern;
    private final Map<String, Integer> capturedSegments;

    private RouteSource(String text, AddressPattern pattern, Map<String, Integer> capturedSegments) {
        this.text = text;
        this.pattern = pattern;
        this.capturedSegments = capturedSegments;
    }

    /** Reads a source such as {@code topic://sensors.{device}.>}. */
    public static RouteSource parse(String text) {
        AddressPattern written = AddressPattern.parse(text);
        List<String> segments = new ArrayList<>(written.segments());
        Map<String, Integer> captured = new LinkedHashMap<>();
        for (int i = 0; i < segments.size(); i++) {
            String segment = segments.get(i);
            Matcher capture = Template.CAPTURE.matcher(segment);
            if (capture.matches()) {
                if (captured.put(capture.group(1), i) != null) {
                    throw new IllegalArgumentException(segment + " is captured twice in \"" + text + "\"");
                }
                segments.set(i, AddressPattern.ANY);
            } else if (segment.contains("{") || segment.contains("}")) {
                throw new IllegalArgumentException("in \"" + text + "\", \"" + segment
                        + "\" is no capture: that is a whole segment between dots, named like {device}");
            }
        }
        return new RouteSource(text, new AddressPattern(written.kind(), segments, written.openEnded()), captured);
    }

    /** Reads text that may use this source's captures. */
    public Template template(String written) {
        return Template.parse(written, capturedSegments);
    }

    /** Reads an address that may use this source's captures. */
    public Target target(String written) {
        Address address = Address.parse(written);
        if (address.segments().contains("*") || address.segments().contains(">")) {
            throw new IllegalArgumentException("\"" + written + "\" has a wildcard, but a route leads to one address;"
                    + " to reuse a segment, capture it as {name} in \"from\"");
        }
        return new Target(
                address.kind(), address.segments().stream().map(this::template).toList());
    }

    public AddressPattern pattern() {
        return pattern;
    }

    @Override
    public String toString() {
        return text;
    }
}
