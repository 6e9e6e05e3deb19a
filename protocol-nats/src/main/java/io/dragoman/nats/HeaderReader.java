package io.dragoman.nats;

import io.dragoman.api.message.Body;
import io.dragoman.api.message.Bytes;
import io.dragoman.api.message.Identifier;
import io.dragoman.api.message.Message;
import io.dragoman.api.message.Property;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Makes fields and properties of one message's header block. Every mistake is an {@link IllegalArgumentException}. */
final class HeaderReader {
    private static final Pattern FIRST_LINE = Pattern.compile("NATS/1\\.0( [0-9]{3}( .*)?)? *+");
    private static final String LINE_END = "\r\n";

    private final List<Property> properties = new ArrayList<>();
    private final Map<Field, String> fields = new EnumMap<>(Field.class);

    /** It is strict, because the block is passed on as it is, and a client may hang up over one that it cannot read. */
    HeaderReader(Bytes block, int maxHeaders) {
        String text = block.text();
        int end = text.indexOf(LINE_END);
        if (!text.endsWith(LINE_END + LINE_END)
                || !FIRST_LINE.matcher(text).region(0, end).matches()) {
            throw new IllegalArgumentException("headers start with the line NATS/1.0 and end with an empty one");
        }
        for (int count = 1; end < text.length() - 2 * LINE_END.length(); count++) {
            if (count > maxHeaders) {
                throw new IllegalArgumentException("there are over " + maxHeaders + " headers (limits.max_headers)");
            }
            int start = end + LINE_END.length();
            end = text.indexOf(LINE_END, start);
            add(text.substring(start, end));
        }
    }

    void copyInto(Message.Builder message, Bytes payload) {
        message.properties(properties).body(Body.ofType(payload, fields.get(Field.CONTENT_TYPE)));
        fields.forEach((field, value) -> {
            switch (field) {
                case CONTENT_TYPE -> message.contentType(value);
                case CORRELATION -> message.correlation(Identifier.fromText(value));
                case GROUP -> message.group(value);
                case PRIORITY -> message.priority((int) Math.min(number(field, value), Message.MAX_PRIORITY));
                case EXPIRES -> message.expiresAt(number(field, value));
                case BODY_KIND ->
                    message.body(is(field, value, Field.TEXT, Field.BYTES) ? Body.text(payload) : Body.bytes(payload));
                case PERSISTENT -> message.persistent(is(field, value, "true", "false"));
            }
        });
    }

    private void add(String line) {
        int colon = line.indexOf(':');
        if (colon < 1 || line.indexOf('\r') >= 0 || line.indexOf('\n') >= 0) {
            throw new IllegalArgumentException("a header is one line of a name, a colon and a value");
        }
        String name = line.substring(0, colon);
        if (name.chars().anyMatch(character -> character <= ' ')) {
            throw new IllegalArgumentException("a header's name has no white space");
        }
        String value = EncodedWords.decode(line.substring(colon + 1).strip());
        Field field = Field.named(name);
        if (field == null) {
            properties.add(Property.untyped(EncodedWords.decode(name), value));
        } else {
            fields.putIfAbsent(field, value);
        }
    }

    private static long number(Field field, String value) {
        long number = Digits.parse(value);
        if (number < 0) {
            throw new IllegalArgumentException("the header " + field.header() + " must be a number");
        }
        return number;
    }

    private static boolean is(Field field, String value, String yes, String no) {
        if (!value.equalsIgnoreCase(yes) && !value.equalsIgnoreCase(no)) {
            throw new IllegalArgumentException("the header " + field.header() + " must be " + yes + " or " + no);
        }
        return value.equalsIgnoreCase(yes);
    }
}
