package io.dragoman.amqp;

import io.dragoman.api.message.Message;
import io.dragoman.api.message.Property;
import java.util.List;

/**
 * AMQP's {@code group-sequence} is the property {@code JMSXGroupSeq} elsewhere. JMS clients put their signed number into
 * its 32 bits. Zero stands for none, since some clients send it whenever they name a group.
 */
final class GroupSequence {
    static final int NONE = 0;

    private GroupSequence() {}

    static int read(ValueReader fields) {
        return fields.neutral() instanceof Number sequence ? sequence.intValue() : NONE;
    }

    /** A property that is no such number has no place in the field, and stays a property. */
    static int of(Message message) {
        Property property = message.property(Property.GROUP_SEQUENCE);
        try {
            return property == null ? NONE : Integer.parseInt(property.text());
        } catch (NumberFormatException noNumber) {
            return NONE;
        }
    }

    static List<Property> otherProperties(Message message) {
        return message.properties().stream()
                .filter(property -> !property.name().equals(Property.GROUP_SEQUENCE))
                .toList();
    }
}
