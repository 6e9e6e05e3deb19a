package io.dragoman.transform.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.dragoman.api.message.Address;
import io.dragoman.api.message.Body;
import io.dragoman.api.message.Bytes;
import io.dragoman.api.message.Identifier;
import io.dragoman.api.message.Message;
import io.dragoman.api.message.Property;
import io.dragoman.api.transform.Transformer;
import io.dragoman.api.transform.UnfitMessageException;
import java.io.IOException;
import java.util.Base64;
import java.util.HashSet;
import java.util.Set;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Makes a message of the {@link Envelope} in a body. It checks only the form: the broker holds the addresses and
 * properties in it to the sender's rights.
 */
final class Unwrap implements Transformer {
    // Far above real use, and short enough for any protocol to carry.
    private static final int MAX_FIELD_LENGTH = 16_383;
    private static final long MAX_MILLIS = Long.MAX_VALUE / 4;

    private final Bodies bodies;
    private final boolean allowsTo;
    private final LongSupplier clockMillis;

    Unwrap(Bodies bodies, boolean allowsTo, LongSupplier clockMillis) {
        this.bodies = bodies;
        this.allowsTo = allowsTo;
        this.clockMillis = clockMillis;
    }

    @Override
    public Message transform(Message message) throws UnfitMessageException {
        return Bodies.clearsRetained(message)
                ? message
                : bodies.read(message.body(), (json, content) -> new Opening(message, json, content).read());
    }

    /** The reading of one envelope. */
    private final class Opening {
        private final Message outer;
        private final JsonParser json;
        private final Bytes content;
        private final Message.Builder inner;
        private final Set<String> seen = new HashSet<>();
        private @Nullable String contentType;
        private boolean bodyIsJson;

        Opening(Message outer, JsonParser json, Bytes content) {
            this.outer = outer;
            this.json = json;
            this.content = content;
            inner = outer.toBuilder().body(Body.EMPTY);
        }

        Message read() throws IOException, UnfitMessageException {
            if (json.currentToken() != JsonToken.START_OBJECT) {
                throw new UnfitMessageException("an envelope is a JSON object");
            }
            for (String key = json.nextFieldName(); key != null; key = json.nextFieldName()) {
                if (!Envelope.KEYS.contains(key)) {
                    throw new UnfitMessageException("an envelope has no key " + Envelope.quote(key) + ". It may have "
                            + String.join(", ", Envelope.KEYS));
                }
                if (json.nextToken() == JsonToken.VALUE_NULL) {
                    continue;
                }
                if (!seen.add(key)) {
                    throw new UnfitMessageException("the envelope gives " + key + " twice");
                }
                readField(key);
            }
            requireNotBoth(Envelope.BODY, Envelope.BODY_BASE64);
            requireNotBoth(Envelope.TTL, Envelope.EXPIRES_AT);
            return inner.contentType(contentType == null && bodyIsJson ? Envelope.JSON : contentType)
                    .build();
        }

        private void readField(String key) throws IOException, UnfitMessageException {
            switch (key) {
                case Envelope.BODY -> inner.body(body());
                case Envelope.BODY_BASE64 -> inner.body(Body.bytes(base64(key)));
                case Envelope.CONTENT_TYPE -> contentType = text(key);
                case Envelope.PROPERTIES -> readProperties();
                case Envelope.ID -> inner.id(identifier(key));
                case Envelope.CORRELATION_ID -> inner.correlation(identifier(key));
                case Envelope.REPLY_TO -> inner.replyTo(address(key));
                case Envelope.SUBJECT -> inner.subject(text(key));
                case Envelope.PRIORITY -> inner.priority((int) number(key, 0, Message.MAX_PRIORITY));
                case Envelope.EXPIRES_AT -> inner.expiresAt(number(key, 1, MAX_MILLIS));
                case Envelope.TTL -> inner.expiresAt(clockMillis.getAsLong() + number(key, 1, MAX_MILLIS));
                case Envelope.GROUP -> {
                    String group = text(key);
                    // As with a property, an earlier route's stands.
                    inner.group(outer.group() == null ? group : outer.group());
                }
                default -> {
                    if (!allowsTo) {
                        throw new UnfitMessageException("the envelope has \"to\", and the route lacks allow_to = true");
                    }
                    inner.address(address(key));
                }
            }
        }

        private Body body() throws IOException {
            if (json.currentToken() == JsonToken.VALUE_STRING) {
                return Body.text(json.getText());
            }
            bodyIsJson = true;
            // A copy, since a slice would keep the whole envelope in memory and count for less.
            return Body.text(Bytes.wrap(Bodies.skipVerbatim(json, content).toArray()));
        }

        private void readProperties() throws IOException, UnfitMessageException {
            if (json.currentToken() != JsonToken.START_OBJECT) {
                throw expected(Envelope.PROPERTIES, "an object");
            }
            NewProperties properties = new NewProperties(outer);
            for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
                if (json.nextToken().isStructStart() || name.isEmpty()) {
                    throw expected("each property", "a string, a number or a boolean, with a name");
                }
                if (name.equals(Property.GROUP) || name.equals(Property.PRIORITY)) {
                    throw new UnfitMessageException(
                            name + " is no property here: use the envelope's group or priority");
                }
                properties.add(name, Bodies.scalar(json));
            }
            inner.properties(properties.all());
        }

        private Bytes base64(String key) throws IOException, UnfitMessageException {
            try {
                if (json.currentToken() == JsonToken.VALUE_STRING) {
                    return Bytes.wrap(Base64.getDecoder().decode(json.getText()));
                }
            } catch (IllegalArgumentException malformed) {
                throw expected(key, "valid Base64");
            }
            throw expected(key, "a string");
        }

        /** Devices like to count their requests, so a whole number stands for its digits. */
        private Identifier identifier(String key) throws IOException, UnfitMessageException {
            return Identifier.fromText(json.currentToken() == JsonToken.VALUE_NUMBER_INT ? json.getText() : text(key));
        }

        private Address address(String key) throws IOException, UnfitMessageException {
            try {
                return Address.parse(text(key));
            } catch (IllegalArgumentException malformed) {
                throw expected(key, "an address such as topic://replies.7");
            }
        }

        private String text(String key) throws IOException, UnfitMessageException {
            if (json.currentToken() != JsonToken.VALUE_STRING || json.getTextLength() > MAX_FIELD_LENGTH) {
                throw expected(key, "a string of at most " + MAX_FIELD_LENGTH + " characters");
            }
            return json.getText();
        }

        private long number(String key, long least, long most) throws IOException, UnfitMessageException {
            boolean whole = json.currentToken() == JsonToken.VALUE_NUMBER_INT
                    && json.getNumberType() != JsonParser.NumberType.BIG_INTEGER;
            if (!whole || json.getLongValue() < least || json.getLongValue() > most) {
                throw expected(key, "a whole number from " + least + (most == MAX_MILLIS ? "" : " to " + most));
            }
            return json.getLongValue();
        }

        private void requireNotBoth(String one, String other) throws UnfitMessageException {
            if (seen.contains(one) && seen.contains(other)) {
                throw new UnfitMessageException("an envelope has " + one + " or " + other + ", not both");
            }
        }

        private UnfitMessageException expected(String key, String what) {
            return new UnfitMessageException("in an envelope, " + key + " must be " + what);
        }
    }
}
