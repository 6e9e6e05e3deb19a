package io.dragoman.transform.json;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonToken;
import io.dragoman.api.message.Body;
import io.dragoman.api.message.Bytes;
import io.dragoman.api.message.Identifier;
import io.dragoman.api.message.Message;
import io.dragoman.api.message.Property;
import io.dragoman.api.message.Values;
import io.dragoman.api.transform.Transformer;
import io.dragoman.api.transform.UnfitMessageException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Base64;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Replaces a message's body with an {@link Envelope} of all of it. Its properties and fields also stay where they are. */
final class Wrap implements Transformer {
    private static final int USUAL_FIELDS_BYTES = 256;

    private final Bodies bodies;

    Wrap(Bodies bodies) {
        this.bodies = bodies;
    }

    @Override
    public Message transform(Message message) throws UnfitMessageException {
        if (Bodies.clearsRetained(message)) {
            return message;
        }
        Bytes content = bodies.contentOf(message.body());
        ByteArrayOutputStream out = new ByteArrayOutputStream(content.length() + USUAL_FIELDS_BYTES);
        try (JsonGenerator json = Bodies.generator(out)) {
            json.writeStartObject();
            writeFields(json, message);
            writeProperties(json, message.properties());
            writeBody(json, message, content);
            json.writeEndObject();
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
        return message.toBuilder()
                .body(Body.text(Bytes.wrap(out.toByteArray())))
                .contentType(Envelope.JSON)
                .build();
    }

    private static void writeFields(JsonGenerator json, Message message) throws IOException {
        writeText(json, Envelope.ID, message.id());
        writeText(json, Envelope.CORRELATION_ID, message.correlation());
        writeText(json, Envelope.REPLY_TO, message.replyTo());
        writeText(json, Envelope.SUBJECT, message.subject());
        writeText(json, Envelope.GROUP, message.group());
        writeText(json, Envelope.CONTENT_TYPE, message.contentType());
        if (message.priority() != Message.DEFAULT_PRIORITY) {
            json.writeNumberField(Envelope.PRIORITY, message.priority());
        }
        if (message.expiresAt() != 0) {
            json.writeNumberField(Envelope.EXPIRES_AT, message.expiresAt());
        }
    }

    private static void writeText(JsonGenerator json, String key, @Nullable Object value) throws IOException {
        if (value != null) {
            json.writeStringField(key, value instanceof Identifier id ? id.asText() : value.toString());
        }
    }

    /** Of properties with one name the first is written, as that is the one which a selector sees. */
    private static void writeProperties(JsonGenerator json, List<Property> properties) throws IOException {
        if (properties.isEmpty()) {
            return;
        }
        Set<String> written = new HashSet<>();
        json.writeObjectFieldStart(Envelope.PROPERTIES);
        for (Property property : properties) {
            if (written.add(property.name())) {
                json.writeFieldName(property.name());
                Object value = property.value();
                if (value instanceof String || value instanceof List || value instanceof Map) {
                    json.writeString(property.text());
                } else {
                    json.writeRawValue(Values.json(value));
                }
            }
        }
        json.writeEndObject();
    }

    private void writeBody(JsonGenerator json, Message message, Bytes content) throws IOException {
        Body body = message.body();
        Bytes nested = body.structure() != null ? content : isJson(message.contentType()) ? asValue(body) : null;
        if (nested != null) {
            json.writeFieldName(Envelope.BODY);
            json.writeRawValue(nested.text());
        } else if (body.kind() == Body.Kind.TEXT || (body.isUntyped() && content.isUtf8())) {
            json.writeFieldName(Envelope.BODY);
            json.writeUTF8String(content.array(), content.offset(), content.length());
        } else if (content.length() > 0) {
            json.writeStringField(Envelope.BODY_BASE64, Base64.getEncoder().encodeToString(content.toArray()));
        }
    }

    /**
     * The body as a value to nest, or null if it is to travel as text or bytes. It has to be checked, or a sender could
     * close the envelope and add keys of its own. A string or a null would not be unwrapped as it was.
     */
    private @Nullable Bytes asValue(Body body) {
        try {
            return bodies.read(body, (json, content) -> {
                if (json.currentToken() == JsonToken.VALUE_STRING || json.currentToken() == JsonToken.VALUE_NULL) {
                    throw new UnfitMessageException("it is not to be nested");
                }
                return Bodies.skipVerbatim(json, content);
            });
        } catch (UnfitMessageException notNested) {
            return null;
        }
    }

    private static boolean isJson(@Nullable String contentType) {
        if (contentType == null) {
            return false;
        }
        int parameters = contentType.indexOf(';');
        String type = (parameters < 0 ? contentType : contentType.substring(0, parameters))
                .strip()
                .toLowerCase(Locale.ROOT);
        return type.equals(Envelope.JSON) || type.endsWith("+json");
    }
}
