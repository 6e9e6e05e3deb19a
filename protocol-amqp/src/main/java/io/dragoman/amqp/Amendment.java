package io.dragoman.amqp;

import io.dragoman.api.message.Bytes;
import io.dragoman.api.message.Message;
import io.dragoman.api.message.Property;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/**
 * Brings a sender's bytes up to date after a route or the dead-letter queue has changed its message. Only the
 * properties and application properties are written again, and in them whatever is unchanged is copied as it was sent.
 */
final class Amendment {
    // Positions in the properties section.
    private static final int CONTENT_TYPE = 6;
    private static final int ABSOLUTE_EXPIRY_TIME = 8;
    private static final int GROUP_ID = 10;

    private Amendment() {}

    /** Writes what lies between the header and the body, and returns the rest, which is unchanged. */
    static Bytes write(ValueWriter out, Message message, Sections sections) {
        out.encoded(sections.range(Descriptor.MESSAGE_ANNOTATIONS, Descriptor.MESSAGE_ANNOTATIONS));
        if (sections.has(Descriptor.PROPERTIES) || message.contentType() != null || message.group() != null) {
            writeProperties(out, message, sections.value(Descriptor.PROPERTIES).list());
        }
        Map<String, Bytes> sent = new HashMap<>();
        ValueReader entries = sections.value(Descriptor.APPLICATION_PROPERTIES).map();
        while (entries.hasNext()) {
            sent.putIfAbsent(entries.content().text(), entries.encoded());
        }
        boolean inItsField = !sent.containsKey(Property.GROUP_SEQUENCE) && hasGroupSequence(sections);
        MessageEncoder.writeApplicationProperties(
                out, inItsField ? GroupSequence.otherProperties(message) : message.properties(), sent);
        return sections.range(Descriptor.DATA, Descriptor.FOOTER);
    }

    private static void writeProperties(ValueWriter out, Message message, ValueReader fields) {
        int list = out.descriptor(Descriptor.PROPERTIES).openList();
        int field = 0;
        for (; field <= GROUP_ID || fields.hasNext(); field++) {
            Bytes sent = fields.encoded();
            ValueReader old = new ValueReader(sent);
            if (field == CONTENT_TYPE && !Objects.equals(old.text(), message.contentType())) {
                out.symbol(message.contentType());
            } else if (field == GROUP_ID && !Objects.equals(old.text(), message.group())) {
                out.string(message.group());
            } else if (field == ABSOLUTE_EXPIRY_TIME && outlives(message, old.timestamp())) {
                // A JMS client would drop an expired dead letter unseen.
                out.timestamp(message.expiresAt());
            } else if (sent.length() == 0) {
                out.nothing();
            } else {
                out.encoded(sent);
            }
        }
        out.close(list, field);
    }

    private static boolean hasGroupSequence(Sections sections) {
        ValueReader fields = sections.value(Descriptor.PROPERTIES).list();
        for (int field = 0; field <= GROUP_ID; field++) {
            fields.skip();
        }
        return GroupSequence.read(fields) != GroupSequence.NONE;
    }

    private static boolean outlives(Message message, long sentExpiry) {
        return sentExpiry != 0 && (message.expiresAt() == 0 || message.expiresAt() > sentExpiry);
    }
}
