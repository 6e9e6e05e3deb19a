package io.dragoman.openwire;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.Bytes;
import io.dragoman.api.message.Identifier;
import io.dragoman.api.message.Message;
import io.dragoman.api.message.Property;
import io.dragoman.api.message.Values;
import io.dragoman.api.protocol.ProtocolLimits;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.activemq.command.ActiveMQDestination;
import org.apache.activemq.command.ActiveMQMessage;
import org.apache.activemq.command.ActiveMQObjectMessage;
import org.apache.activemq.command.MessageId;
import org.jspecify.annotations.Nullable;

/** Turns a message that a client sent into a neutral one. It throws a {@link Fault} for one that cannot be taken. */
final class MessageDecoder {
    /** The property that stands for {@link Message#contentType}. */
    static final String CONTENT_TYPE = "contentType";

    private static final String SERIALISED_OBJECT = "application/x-java-serialized-object";
    private static final String DELAY = "AMQ_SCHEDULED_DELAY";
    private static final String REPEAT = "AMQ_SCHEDULED_REPEAT";
    private static final String CRON = "AMQ_SCHEDULED_CRON";

    private MessageDecoder() {}

    static Message decode(ActiveMQMessage sent, Address address, long now, Allowance allowance) {
        Envelope envelope = Envelope.of(sent);
        Map<String, @Nullable Object> properties = properties(envelope.properties(), allowance);
        MessageId id = sent.getMessageId();
        String correlation = sent.getCorrelationId();
        ActiveMQDestination replyTo = sent.getReplyTo();
        return Message.to(address)
                .original(envelope.toOriginal())
                .body(Bodies.read(sent, envelope.content(), allowance))
                .properties(neutralProperties(properties, sent.getGroupSequence()))
                .contentType(contentType(sent, properties))
                .notBefore(notBefore(properties, now))
                .persistent(sent.isPersistent())
                .priority(sent.getPriority())
                .expiresAt(Math.max(sent.getExpiration(), 0))
                .createdAt(sent.getTimestamp())
                .id(id == null ? null : Identifier.fromText(id.toString()))
                .correlation(correlation == null ? null : Identifier.fromText(correlation))
                .replyTo(
                        replyTo == null ? null : Destinations.addresses(replyTo).get(0))
                .subject(sent.getType())
                .group(sent.getGroupID())
                .build();
    }

    private static Map<String, @Nullable Object> properties(Bytes encoded, Allowance allowance) {
        ProtocolLimits limits = allowance.limits();
        if (encoded.length() > limits.headerBytes()) {
            throw Fault.limit("the properties have " + encoded.length() + " bytes, and limits.max_header_size is "
                    + limits.headerBytes());
        }
        Map<String, @Nullable Object> properties = PrimitiveReader.map(encoded, allowance);
        if (properties.size() > limits.headers()) {
            throw Fault.limit("a message has at most " + limits.headers() + " properties (limits.max_headers)");
        }
        return properties;
    }

    private static List<Property> neutralProperties(Map<String, @Nullable Object> sent, int groupSequence) {
        if (sent.isEmpty() && groupSequence == 0) {
            return List.of();
        }
        List<Property> properties = new ArrayList<>(sent.size() + 1);
        sent.forEach((name, value) -> {
            if (!(name.equals(CONTENT_TYPE) && value instanceof String)) {
                properties.add(Property.typed(name, value));
            }
        });
        if (groupSequence != 0) {
            properties.add(Property.typed(Property.GROUP_SEQUENCE, groupSequence));
        }
        return properties;
    }

    private static @Nullable String contentType(ActiveMQMessage sent, Map<String, @Nullable Object> properties) {
        if (properties.get(CONTENT_TYPE) instanceof String stated) {
            return stated;
        }
        return sent instanceof ActiveMQObjectMessage ? SERIALISED_OBJECT : null;
    }

    private static long notBefore(Map<String, @Nullable Object> properties, long now) {
        if (number(properties, REPEAT) != 0
                || !Values.text(properties.get(CRON)).isEmpty()) {
            throw Fault.badMessage(REPEAT + " and " + CRON + " are not supported; " + DELAY + " is");
        }
        long delayMillis = number(properties, DELAY);
        return delayMillis > 0 ? now + Math.min(delayMillis, Long.MAX_VALUE - now) : 0;
    }

    private static long number(Map<String, @Nullable Object> properties, String name) {
        Object value = properties.get(name);
        try {
            return value == null ? 0 : Long.parseLong(Values.text(value));
        } catch (NumberFormatException e) {
            throw Fault.badMessage(name + " must be a whole number, not \"" + Values.text(value) + "\"");
        }
    }
}
