package io.dragoman.server.client;

import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A STOMP 1.2 frame from the broker. Headers are looked up in its text, since a load reads only one or two. */
public final class Frame {
    private final String head;
    private final byte[] body;

    /** @param head the command and the headers, each line with its line feed */
    Frame(String head, byte[] body) {
        this.head = head;
        this.body = body;
    }

    /** A header's line. */
    static String line(String name, String value) {
        return escape(name) + ":" + escape(value) + "\n";
    }

    /** The first value of a header whose name needs no escapes. */
    static @Nullable String header(String head, String name) {
        for (int start = head.indexOf('\n') + 1; start < head.length(); start = head.indexOf('\n', start) + 1) {
            if (head.startsWith(name, start) && head.startsWith(":", start + name.length())) {
                return unescape(head.substring(start + name.length() + 1, head.indexOf('\n', start)));
            }
        }
        return null;
    }

    @Nullable
    String header(String name) {
        return header(head, name);
    }

    /** Of a repeated header, the first. */
    public Map<String, String> headers() {
        Map<String, String> headers = new LinkedHashMap<>();
        for (String line : head.split("\n", -1)) {
            int colon = line.indexOf(':');
            if (colon >= 0) {
                headers.putIfAbsent(unescape(line.substring(0, colon)), unescape(line.substring(colon + 1)));
            }
        }
        return headers;
    }

    /** Not a copy. */
    public byte[] body() {
        return body;
    }

    boolean is(String command) {
        return head.startsWith(command) && head.charAt(command.length()) == '\n';
    }

    private static String escape(String text) {
        return text.replace("\\", "\\\\")
                .replace("\n", "\\n")
                .replace("\r", "\\r")
                .replace(":", "\\c");
    }

    private static String unescape(String text) {
        if (text.indexOf('\\') < 0) {
            return text;
        }
        StringBuilder plain = new StringBuilder();
        int next = 0;
        while (next < text.length()) {
            char character = text.charAt(next++);
            if (character == '\\' && next < text.length()) {
                character = switch (text.charAt(next++)) {
                    case 'n' -> '\n';
                    case 'r' -> '\r';
                    case 'c' -> ':';
                    default -> '\\';
                };
            }
            plain.append(character);
        }
        return plain.toString();
    }
}
