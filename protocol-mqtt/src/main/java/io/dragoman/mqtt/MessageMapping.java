package io.dragoman.mqtt;

import static io.netty.handler.codec.mqtt.MqttProperties.CONTENT_TYPE;
import static io.netty.handler.codec.mqtt.MqttProperties.CORRELATION_DATA;
import static io.netty.handler.codec.mqtt.MqttProperties.PAYLOAD_FORMAT_INDICATOR;
import static io.netty.handler.codec.mqtt.MqttProperties.PUBLICATION_EXPIRY_INTERVAL;
import static io.netty.handler.codec.mqtt.MqttProperties.RESPONSE_TOPIC;
import static io.netty.handler.codec.mqtt.MqttProperties.USER_PROPERTY;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.Body;
import io.dragoman.api.message.Bytes;
import io.dragoman.api.message.Dialect;
import io.dragoman.api.message.Identifier;
import io.dragoman.api.message.Loss;
import io.dragoman.api.message.Message;
import io.dragoman.api.message.Property;
import io.dragoman.api.protocol.Connection;
import io.dragoman.api.protocol.Uncarriable;
import io.netty.handler.codec.mqtt.MqttProperties;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Maps the payload and MQTT 5 properties of a PUBLISH or will to a message's fields, and back. */
final class MessageMapping {
    static final Dialect VERSION_5 = new Dialect(
            "MQTT 5", List.of(Loss.ID, Loss.SUBJECT, Loss.CREATION_TIME, Loss.PROPERTY_TYPES, Loss.BODY_STRUCTURE));
    static final Dialect VERSION_3 = new Dialect(
            "MQTT 3",
            List.of(
                    Loss.ID,
                    Loss.SUBJECT,
                    Loss.CREATION_TIME,
                    Loss.PROPERTIES,
                    Loss.CONTENT_TYPE,
                    Loss.CORRELATION,
                    Loss.REPLY_ADDRESS,
                    Loss.EXPIRY,
                    Loss.PRIORITY,
                    Loss.GROUP,
                    Loss.TEXT_KIND,
                    Loss.BODY_STRUCTURE));

    private static final long MAX_EXPIRY_SECONDS = 0xFFFF_FFFFL;

    private MessageMapping() {}

    /** Sets all that the properties say but the expiry, which a will counts from a later time than a PUBLISH. */
    static void read(Message.Builder message, Bytes payload, MqttProperties properties) {
        String contentType = PropertyBlock.text(properties, CONTENT_TYPE);
        long payloadFormat = PropertyBlock.number(properties, PAYLOAD_FORMAT_INDICATOR);
        Body body = payloadFormat == 1 ? Body.text(payload) : Body.ofType(payload, contentType);
        message.body(body).contentType(contentType == null ? null : safe(contentType, "the content type"));

        String responseTopic = PropertyBlock.text(properties, RESPONSE_TOPIC);
        if (responseTopic != null) {
            message.replyTo(TopicName.toAddress(responseTopic, "the response topic"));
        }
        if (properties.getProperty(CORRELATION_DATA) instanceof MqttProperties.BinaryProperty correlation) {
            message.correlation(Identifier.fromBytes(Bytes.wrap(correlation.value())));
        }

        List<Property> userProperties = userProperties(properties);
        boolean someBecameFields = UserProperties.copyInto(message, userProperties);
        boolean formatFollowsBody = payloadFormat == payloadFormatOf(body);
        if (someBecameFields || !formatFollowsBody) {
            long keptFormat = formatFollowsBody ? AsPublished.FOLLOWS_BODY : payloadFormat;
            message.original(new AsPublished(keptFormat, someBecameFields ? userProperties : List.of()).toOriginal());
        }
    }

    /** Appends the properties that a message has for every subscriber, or finds it {@link Uncarriable}. */
    static void write(Message message, FieldWriter out, Connection clock) {
        AsPublished published = AsPublished.of(message);
        long payloadFormat = payloadFormatShown(message, published);
        if (payloadFormat != PropertyBlock.ABSENT) {
            out.oneByte(PAYLOAD_FORMAT_INDICATOR).oneByte((int) payloadFormat);
        }
        if (message.expiresAt() != 0) {
            out.oneByte(PUBLICATION_EXPIRY_INTERVAL).fourBytes((int) secondsLeft(message.expiresAt(), clock.now()));
        }
        String contentType = message.contentType();
        if (contentType != null) {
            out.oneByte(CONTENT_TYPE).text(contentType, "the content type");
        }
        Address replyTo = message.replyTo();
        if (replyTo != null) {
            out.oneByte(RESPONSE_TOPIC).binary(TopicName.of(replyTo, "the reply address"), "the reply address");
        }
        Identifier correlation = message.correlation();
        if (correlation != null) {
            out.oneByte(CORRELATION_DATA).binary(correlation.asBytes(), "the correlation value");
        }
        List<Property> shown = UserProperties.of(message, published == null ? List.of() : published.userProperties());
        for (int i = 0; i < shown.size(); i++) {
            Property property = shown.get(i);
            out.oneByte(USER_PROPERTY)
                    .text(property.name(), "a property's name")
                    .text(property.text(), "a property");
        }
    }

    private static long payloadFormatShown(Message message, @Nullable AsPublished published) {
        return published == null || published.payloadFormat() == AsPublished.FOLLOWS_BODY
                ? payloadFormatOf(message.body())
                : published.payloadFormat();
    }

    private static long payloadFormatOf(Body body) {
        return body.kind() == Body.Kind.BYTES ? PropertyBlock.ABSENT : 1;
    }

    /** Rounded up, so that a message which has not waited shows the interval that it was sent with. */
    private static long secondsLeft(long expiresAt, long now) {
        return expiresAt <= now ? 0 : Math.min((expiresAt - now - 1) / 1000 + 1, MAX_EXPIRY_SECONDS);
    }

    private static String safe(String text, String field) {
        return SafeText.require(text, field, ReasonCode.MALFORMED_PACKET);
    }

    private static List<Property> userProperties(MqttProperties properties) {
        List<Property> converted = new ArrayList<>();
        for (MqttProperties.MqttProperty<?> property : properties.getProperties(USER_PROPERTY)) {
            MqttProperties.StringPair pair = (MqttProperties.StringPair) property.value();
            converted.add(Property.untyped(safe(pair.key, "a user property"), safe(pair.value, "a user property")));
        }
        return converted;
    }
}
