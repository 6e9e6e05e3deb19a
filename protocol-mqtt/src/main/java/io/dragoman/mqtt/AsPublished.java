package io.dragoman.mqtt;

import io.dragoman.api.message.Bytes;
import io.dragoman.api.message.Message;
import io.dragoman.api.message.Original;
import io.dragoman.api.message.Property;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The two things about an MQTT 5 message that the neutral fields can lose, kept as its {@link Original} when they would.
 *
 * <p>Stored form: one byte for the payload format indicator (0, 1, -1 for none, -2 if it follows the body), then the names and values of the
 * user properties as MQTT strings.
 *
 * @param payloadFormat the indicator as sent, or {@link PropertyBlock#ABSENT}. The body's kind does not tell it when a
 *     content type made the body text, when text did not decode, or when a 0 was written out
 * @param userProperties all of them as sent, if any became the priority or group and so lost its place; otherwise none
 */
record AsPublished(long payloadFormat, List<Property> userProperties) {
    /** In place of an indicator that the body's kind tells rightly, also after a route has made the body text. */
    static final long FOLLOWS_BODY = -2;

    private static final String FORMAT = "mqtt-5";
    private static final String FIELD = "a user property";

    static @Nullable AsPublished of(Message message) {
        Original original = message.original();
        if (original == null || !original.format().equals(FORMAT)) {
            return null;
        }
        Bytes bytes = original.bytes();
        FieldReader fields = new FieldReader(bytes.array(), bytes.offset(), bytes.offset() + bytes.length());
        byte payloadFormat = (byte) fields.oneByte("the payload format");
        List<Property> userProperties = new ArrayList<>();
        while (fields.hasMore()) {
            userProperties.add(Property.untyped(fields.text(FIELD), fields.text(FIELD)));
        }
        return new AsPublished(payloadFormat, userProperties);
    }

    Original toOriginal() {
        FieldWriter fields = new FieldWriter().oneByte((int) payloadFormat);
        for (Property property : userProperties) {
            fields.text(property.name(), FIELD).text(property.text(), FIELD);
        }
        return new Original(FORMAT, Bytes.wrap(fields.written().toArray()));
    }
}
