package io.dragoman.coap;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.AddressPattern;
import io.dragoman.api.message.Bytes;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.eclipse.californium.core.coap.CoAP.ResponseCode;
import org.jspecify.annotations.Nullable;

/**
 * Spells addresses as paths: {@code /a/b} is a topic and {@code /$queue/a/b} a queue. As in MQTT, a dot in a path's segment
 * is a slash in the address's.
 */
final class Paths {
    private static final String QUEUE = "$queue";
    private static final int MAX_SEGMENT_BYTES = 255;

    private Paths() {}

    /** The path of a URI. Null if no request could name this address alone. */
    static @Nullable String spell(Address address) {
        List<String> segments = segmentsOf(address);
        if (segments == null || segments.contains("*") || segments.contains(">")) {
            return null;
        }
        return segments.stream().map(Paths::escape).collect(Collectors.joining("/", "/", ""));
    }

    /** Null if a segment is too long for an option, or a topic would be taken for a queue. */
    static @Nullable List<String> segmentsOf(Address address) {
        List<String> segments = new ArrayList<>(address.segments());
        segments.replaceAll(segment -> segment.replace('/', '.'));
        if (address.isQueue()) {
            segments.add(0, QUEUE);
        } else if (segments.get(0).equals(QUEUE)) {
            return null;
        }
        return segments.stream().anyMatch(segment -> Bytes.utf8(segment).length() > MAX_SEGMENT_BYTES)
                ? null
                : segments;
    }

    /** What a request's path names, with {@code *} and {@code >} as wildcards. Throws {@link Rejection}. */
    static AddressPattern pattern(List<String> path) {
        if (path.stream().anyMatch(segment -> segment.contains("/"))) {
            throw new Rejection(ResponseCode.BAD_REQUEST, "a segment of a path cannot hold a slash");
        }
        boolean queue = !path.isEmpty() && path.get(0).equals(QUEUE);
        String name = path.stream()
                .skip(queue ? 1 : 0)
                .map(segment -> segment.replace('.', '/'))
                .collect(Collectors.joining("."));
        try {
            return AddressPattern.withWildcards(queue ? Address.queue(name) : Address.topic(name));
        } catch (IllegalArgumentException invalid) {
            throw new Rejection(ResponseCode.BAD_REQUEST, String.valueOf(invalid.getMessage()));
        }
    }

    private static String escape(String segment) {
        return URLEncoder.encode(segment, StandardCharsets.UTF_8)
                .replace("+", "%20")
                .replace("%24", "$");
    }
}
