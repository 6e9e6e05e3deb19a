package io.dragoman.nats;

import io.dragoman.api.message.Body;
import io.dragoman.api.message.Bytes;
import io.dragoman.api.message.Dialect;
import io.dragoman.api.message.Identifier;
import io.dragoman.api.message.Loss;
import io.dragoman.api.message.Message;
import io.dragoman.api.message.Original;
import io.dragoman.api.message.Property;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Makes the header block that shows a message's fields and properties. */
final class HeaderWriter {
    /** Its bytes are the header block as it was published. */
    static final String ORIGINAL_FORMAT = "nats-headers";

    static final Dialect WITH_HEADERS = new Dialect(
            "NATS",
            List.of(
                    Loss.ID,
                    Loss.SUBJECT,
                    Loss.CREATION_TIME,
                    Loss.PERSISTENCE,
                    Loss.PROPERTY_TYPES,
                    Loss.BODY_STRUCTURE));

    /** A request's correlation value still reaches the responder, in the {@link ReplySubject}. */
    static final Dialect WITHOUT_HEADERS = new Dialect(
            "NATS without headers",
            List.of(
                    Loss.ID,
                    Loss.SUBJECT,
                    Loss.CREATION_TIME,
                    Loss.PERSISTENCE,
                    Loss.PROPERTIES,
                    Loss.CONTENT_TYPE,
                    Loss.CORRELATION,
                    Loss.EXPIRY,
                    Loss.PRIORITY,
                    Loss.GROUP,
                    Loss.TEXT_KIND,
                    Loss.BODY_STRUCTURE));

    private @Nullable StringBuilder block;

    private HeaderWriter() {}

    /** Empty if there is nothing to show. */
    static Bytes blockFor(Message message) {
        Original original = message.original();
        if (original != null && isOwn(message) && !message.amended()) {
            return original.bytes();
        }
        HeaderWriter writer = new HeaderWriter();
        writer.addFields(message);
        for (Property property : message.properties()) {
            writer.add(EncodedWords.forName(property.name()), property.text());
        }
        return writer.block == null
                ? Bytes.EMPTY
                : Bytes.utf8(writer.block.append("\r\n").toString());
    }

    /** Whether a NATS client published it with headers. */
    static boolean isOwn(Message message) {
        Original original = message.original();
        return original != null && original.format().equals(ORIGINAL_FORMAT);
    }

    private void addFields(Message message) {
        String contentType = message.contentType();
        Identifier correlation = message.correlation();
        add(Field.CONTENT_TYPE.header(), contentType);
        add(Field.CORRELATION.header(), correlation == null ? null : correlation.asText());
        add(Field.GROUP.header(), message.group());
        if (message.priority() != Message.DEFAULT_PRIORITY) {
            add(Field.PRIORITY.header(), Integer.toString(message.priority()));
        }
        if (message.expiresAt() > 0) {
            add(Field.EXPIRES.header(), Long.toString(message.expiresAt()));
        }
        boolean text = message.body().kind() != Body.Kind.BYTES;
        if (text != (contentType != null && Body.isTextual(contentType))) {
            add(Field.BODY_KIND.header(), text ? Field.TEXT : Field.BYTES);
        }
    }

    private void add(String name, @Nullable String value) {
        if (value != null) {
            block = block == null ? new StringBuilder("NATS/1.0\r\n") : block;
            block.append(name).append(": ").append(EncodedWords.forValue(value)).append("\r\n");
        }
    }
}
