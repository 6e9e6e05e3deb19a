package io.dragoman.mqtt;

import static io.netty.handler.codec.mqtt.MqttProperties.ASSIGNED_CLIENT_IDENTIFIER;
import static io.netty.handler.codec.mqtt.MqttProperties.AUTHENTICATION_DATA;
import static io.netty.handler.codec.mqtt.MqttProperties.AUTHENTICATION_METHOD;
import static io.netty.handler.codec.mqtt.MqttProperties.CONTENT_TYPE;
import static io.netty.handler.codec.mqtt.MqttProperties.CORRELATION_DATA;
import static io.netty.handler.codec.mqtt.MqttProperties.MAXIMUM_PACKET_SIZE;
import static io.netty.handler.codec.mqtt.MqttProperties.MAXIMUM_QOS;
import static io.netty.handler.codec.mqtt.MqttProperties.PAYLOAD_FORMAT_INDICATOR;
import static io.netty.handler.codec.mqtt.MqttProperties.PUBLICATION_EXPIRY_INTERVAL;
import static io.netty.handler.codec.mqtt.MqttProperties.REASON_STRING;
import static io.netty.handler.codec.mqtt.MqttProperties.RECEIVE_MAXIMUM;
import static io.netty.handler.codec.mqtt.MqttProperties.REQUEST_PROBLEM_INFORMATION;
import static io.netty.handler.codec.mqtt.MqttProperties.REQUEST_RESPONSE_INFORMATION;
import static io.netty.handler.codec.mqtt.MqttProperties.RESPONSE_INFORMATION;
import static io.netty.handler.codec.mqtt.MqttProperties.RESPONSE_TOPIC;
import static io.netty.handler.codec.mqtt.MqttProperties.RETAIN_AVAILABLE;
import static io.netty.handler.codec.mqtt.MqttProperties.SERVER_KEEP_ALIVE;
import static io.netty.handler.codec.mqtt.MqttProperties.SERVER_REFERENCE;
import static io.netty.handler.codec.mqtt.MqttProperties.SESSION_EXPIRY_INTERVAL;
import static io.netty.handler.codec.mqtt.MqttProperties.SHARED_SUBSCRIPTION_AVAILABLE;
import static io.netty.handler.codec.mqtt.MqttProperties.SUBSCRIPTION_IDENTIFIER;
import static io.netty.handler.codec.mqtt.MqttProperties.SUBSCRIPTION_IDENTIFIER_AVAILABLE;
import static io.netty.handler.codec.mqtt.MqttProperties.TOPIC_ALIAS;
import static io.netty.handler.codec.mqtt.MqttProperties.TOPIC_ALIAS_MAXIMUM;
import static io.netty.handler.codec.mqtt.MqttProperties.USER_PROPERTY;
import static io.netty.handler.codec.mqtt.MqttProperties.WILDCARD_SUBSCRIPTION_AVAILABLE;
import static io.netty.handler.codec.mqtt.MqttProperties.WILL_DELAY_INTERVAL;

import io.dragoman.api.protocol.ProtocolLimits;
import io.netty.handler.codec.mqtt.MqttProperties;
import io.netty.handler.codec.mqtt.MqttProperties.BinaryProperty;
import io.netty.handler.codec.mqtt.MqttProperties.IntegerProperty;
import io.netty.handler.codec.mqtt.MqttProperties.MqttProperty;
import io.netty.handler.codec.mqtt.MqttProperties.StringProperty;
import io.netty.handler.codec.mqtt.MqttProperties.UserProperty;
import org.jspecify.annotations.Nullable;

/** The places where an MQTT 5 client, or the far side of a bridge, may write properties, each with those that it allows besides user properties. */
enum PropertyBlock {
    CONNECT(
            SESSION_EXPIRY_INTERVAL,
            RECEIVE_MAXIMUM,
            MAXIMUM_PACKET_SIZE,
            TOPIC_ALIAS_MAXIMUM,
            REQUEST_RESPONSE_INFORMATION,
            REQUEST_PROBLEM_INFORMATION,
            AUTHENTICATION_METHOD,
            AUTHENTICATION_DATA),
    CONNACK(
            SESSION_EXPIRY_INTERVAL,
            RECEIVE_MAXIMUM,
            MAXIMUM_QOS,
            RETAIN_AVAILABLE,
            MAXIMUM_PACKET_SIZE,
            ASSIGNED_CLIENT_IDENTIFIER,
            TOPIC_ALIAS_MAXIMUM,
            REASON_STRING,
            WILDCARD_SUBSCRIPTION_AVAILABLE,
            SUBSCRIPTION_IDENTIFIER_AVAILABLE,
            SHARED_SUBSCRIPTION_AVAILABLE,
            SERVER_KEEP_ALIVE,
            RESPONSE_INFORMATION,
            SERVER_REFERENCE),
    WILL(
            WILL_DELAY_INTERVAL,
            PAYLOAD_FORMAT_INDICATOR,
            PUBLICATION_EXPIRY_INTERVAL,
            CONTENT_TYPE,
            RESPONSE_TOPIC,
            CORRELATION_DATA),
    PUBLISH(
            TOPIC_ALIAS,
            SUBSCRIPTION_IDENTIFIER,
            PAYLOAD_FORMAT_INDICATOR,
            PUBLICATION_EXPIRY_INTERVAL,
            CONTENT_TYPE,
            RESPONSE_TOPIC,
            CORRELATION_DATA),
    ACKNOWLEDGEMENT(REASON_STRING),
    SUBSCRIBE(SUBSCRIPTION_IDENTIFIER),
    UNSUBSCRIBE,
    DISCONNECT(SESSION_EXPIRY_INTERVAL, REASON_STRING, SERVER_REFERENCE);

    /** What {@link #number} gives for a property that is not there. */
    static final long ABSENT = -1;

    private final long allowedBits;

    PropertyBlock(int... identifiers) {
        long bits = 1L << USER_PROPERTY;
        for (int identifier : identifiers) {
            bits |= 1L << identifier;
        }
        allowedBits = bits;
    }

    /** The unsigned value of a numeric property, or {@link #ABSENT}. */
    static long number(MqttProperties properties, int identifier) {
        return properties.getProperty(identifier) instanceof IntegerProperty number
                ? Integer.toUnsignedLong(number.value())
                : ABSENT;
    }

    static @Nullable String text(MqttProperties properties, int identifier) {
        return properties.getProperty(identifier) instanceof StringProperty text ? text.value() : null;
    }

    /** Reads a block with its length. One that is misplaced, repeated or out of range is a {@link Violation}. */
    MqttProperties read(FieldReader packet) {
        return read(packet, ProtocolLimits.DEFAULT);
    }

    MqttProperties read(FieldReader packet, ProtocolLimits limits) {
        int length = packet.variableInteger("the property length");
        if (length == 0) {
            return MqttProperties.NO_PROPERTIES;
        }
        FieldReader block = packet.part(length, "the block of properties");
        if (length > limits.headerBytes()) {
            throw new Violation(
                    ReasonCode.PACKET_TOO_LARGE,
                    "the properties have " + length + " bytes, and limits.max_header_size is " + limits.headerBytes());
        }
        MqttProperties properties = new MqttProperties();
        long seenBits = 0;
        int userProperties = 0;
        while (block.hasMore()) {
            int identifier = block.variableInteger("a property identifier");
            if (identifier >= Long.SIZE || (allowedBits & 1L << identifier) == 0) {
                throw Violation.malformed(describe(identifier) + " does not belong there");
            }
            if (identifier != USER_PROPERTY && (seenBits & 1L << identifier) != 0) {
                throw Violation.protocolError(describe(identifier) + " is repeated");
            }
            if (identifier == USER_PROPERTY && ++userProperties > limits.headers()) {
                throw new Violation(
                        ReasonCode.PACKET_TOO_LARGE,
                        "a packet has at most " + limits.headers() + " user properties (limits.max_headers)");
            }
            seenBits |= 1L << identifier;
            properties.add(readValue(identifier, block));
        }
        return properties;
    }

    private MqttProperty<?> readValue(int identifier, FieldReader block) {
        String field = "a property";
        return switch (identifier) {
            case USER_PROPERTY -> new UserProperty(block.text(field), block.text(field));
            case CORRELATION_DATA, AUTHENTICATION_DATA ->
                new BinaryProperty(identifier, block.binary(field).toArray());
            case CONTENT_TYPE,
                    RESPONSE_TOPIC,
                    AUTHENTICATION_METHOD,
                    REASON_STRING,
                    SERVER_REFERENCE,
                    ASSIGNED_CLIENT_IDENTIFIER,
                    RESPONSE_INFORMATION -> new StringProperty(identifier, block.text(field));
            case PAYLOAD_FORMAT_INDICATOR,
                    REQUEST_PROBLEM_INFORMATION,
                    REQUEST_RESPONSE_INFORMATION,
                    MAXIMUM_QOS,
                    RETAIN_AVAILABLE,
                    WILDCARD_SUBSCRIPTION_AVAILABLE,
                    SUBSCRIPTION_IDENTIFIER_AVAILABLE,
                    SHARED_SUBSCRIPTION_AVAILABLE -> flag(identifier, block.oneByte(field));
            case TOPIC_ALIAS, TOPIC_ALIAS_MAXIMUM, SERVER_KEEP_ALIVE ->
                new IntegerProperty(identifier, block.twoBytes(field));
            case RECEIVE_MAXIMUM -> nonZero(identifier, block.twoBytes(field));
            case MAXIMUM_PACKET_SIZE -> nonZero(identifier, block.fourBytes(field));
            case SUBSCRIPTION_IDENTIFIER -> nonZero(identifier, block.variableInteger(field));
            default -> new IntegerProperty(identifier, block.fourBytes(field));
        };
    }

    private IntegerProperty flag(int identifier, int value) {
        if (value > 1) {
            throw Violation.protocolError(describe(identifier) + " is " + value + ", not 0 or 1");
        }
        return new IntegerProperty(identifier, value);
    }

    private IntegerProperty nonZero(int identifier, int value) {
        if (value == 0) {
            throw Violation.protocolError(describe(identifier) + " is 0");
        }
        return new IntegerProperty(identifier, value);
    }

    private String describe(int identifier) {
        return String.format("property 0x%02X of the %s", identifier, this);
    }
}
