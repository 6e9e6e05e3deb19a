package io.dragoman.mqtt;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.AddressPattern;
import io.dragoman.api.message.Bytes;
import io.dragoman.api.message.Message;
import io.dragoman.api.protocol.Connection;
import io.dragoman.api.protocol.Uncarriable;
import io.dragoman.api.session.Completion;
import io.dragoman.api.session.Refusal;
import io.dragoman.api.session.Settlement;
import io.dragoman.api.session.advanced.BridgeEnd;
import io.netty.buffer.ByteBuf;
import io.netty.handler.codec.mqtt.MqttProperties;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.Consumer;

/**
 * An MQTT broker as a bridge's far side. A persistent message goes at QoS 1, and any other at QoS 0. What the broker's
 * Receive Maximum has no room for waits here, in order. Confined to the connection's thread.
 */
final class FarBroker implements BridgeEnd {
    /** QoS 1, no local, retain as published, and retained values only for a new subscription. */
    private static final int OPTIONS_OF_VERSION_5 = 0x1D;

    private final Connection connection;
    private final boolean isVersion5;
    private final long receiveMaximum;
    private final long maxPacketBytes;
    private final boolean acknowledges;
    private final boolean retains;
    private final Deque<Publish> waiting = new ArrayDeque<>();
    private final Map<Integer, Consumer<Settlement>> publishing = new HashMap<>();
    private final Map<Integer, Completion> subscribing = new HashMap<>();
    private int lastPacketId;

    private record Publish(
            int qos, boolean retain, Bytes topic, Bytes properties, Bytes payload, Consumer<Settlement> outcome) {}

    /** The terms are those of its CONNACK. */
    FarBroker(Connection connection, boolean isVersion5, MqttProperties terms) {
        this.connection = connection;
        this.isVersion5 = isVersion5;
        receiveMaximum = limit(terms, MqttProperties.RECEIVE_MAXIMUM, Limits.PACKET_IDS);
        maxPacketBytes = limit(terms, MqttProperties.MAXIMUM_PACKET_SIZE, Limits.PROTOCOL_PACKET_BYTES);
        acknowledges = limit(terms, MqttProperties.MAXIMUM_QOS, 1) > 0;
        retains = limit(terms, MqttProperties.RETAIN_AVAILABLE, 1) > 0;
    }

    @Override
    public void pass(Message message, Consumer<Settlement> outcome) {
        try {
            waiting.add(encode(message, outcome));
        } catch (Uncarriable unfit) {
            outcome.accept(unfit.settlement());
        }
        sendWaiting();
    }

    @Override
    public void follow(AddressPattern source, long demand, Completion completion) {
        Bytes filter;
        try {
            filter = filterOf(source);
        } catch (Uncarriable unfit) {
            completion.done(
                    new Refusal(Refusal.Reason.INVALID, unfit.settlement().reason()));
            return;
        }
        int packetId = freePacketId();
        subscribing.put(packetId, completion);
        FieldWriter body = new FieldWriter().twoBytes(packetId);
        if (isVersion5) {
            body.variableInteger(0);
        }
        body.binary(filter, "the filter").oneByte(isVersion5 ? OPTIONS_OF_VERSION_5 : 1);
        write(connection, PacketType.SUBSCRIBE.firstByte(), body, Bytes.EMPTY);
    }

    void onPuback(FieldReader fields) {
        Consumer<Settlement> outcome = publishing.remove(fields.packetId());
        int code = fields.hasMore() ? fields.oneByte("the reason code") : ReasonCode.SUCCESS;
        if (outcome != null) {
            outcome.accept(
                    ReasonCode.isFailure(code)
                            ? Settlement.reject("refused by the far side: "
                                    + describe(code, rest(fields, PropertyBlock.ACKNOWLEDGEMENT)))
                            : Settlement.ACCEPT);
        }
        sendWaiting();
    }

    void onSuback(FieldReader fields) {
        Completion completion = subscribing.remove(fields.packetId());
        MqttProperties properties =
                isVersion5 ? PropertyBlock.ACKNOWLEDGEMENT.read(fields) : MqttProperties.NO_PROPERTIES;
        int code = fields.oneByte("the reason code");
        if (completion != null) {
            completion.done(
                    ReasonCode.isFailure(code)
                            ? new Refusal(Refusal.Reason.NOT_ALLOWED, describe(code, properties))
                            : null);
        }
    }

    /** Reads a reason code and its properties, which may both be left out. */
    static String reasonIn(FieldReader fields, PropertyBlock block) {
        return describe(fields.hasMore() ? fields.oneByte("the reason code") : ReasonCode.SUCCESS, rest(fields, block));
    }

    /** The small codes are those of a CONNACK before MQTT 5. */
    static String describe(int code, MqttProperties properties) {
        String meaning = switch (code) {
            case 1, ReasonCode.UNSUPPORTED_VERSION -> "it does not speak this version of MQTT";
            case 2, ReasonCode.CLIENT_ID_NOT_VALID -> "the client id is not valid";
            case 4, ReasonCode.BAD_USER_OR_PASSWORD -> "wrong user or password";
            case 5, ReasonCode.NOT_AUTHORIZED -> "not authorized";
            case ReasonCode.SESSION_TAKEN_OVER -> "another client has the same id";
            case ReasonCode.PACKET_TOO_LARGE -> "the packet is too large";
            case ReasonCode.QUOTA_EXCEEDED -> "a quota is exceeded";
            default -> String.format("reason code 0x%02X", code);
        };
        String said = PropertyBlock.text(properties, MqttProperties.REASON_STRING);
        return said == null ? meaning : meaning + " (" + said + ")";
    }

    static void write(Connection connection, int firstByte, FieldWriter fields, Bytes payload) {
        int bodyBytes = fields.size() + payload.length();
        ByteBuf out = connection.output((int) FieldWriter.packetSize(bodyBytes)).writeByte(firstByte);
        FieldWriter.writeVariableInteger(out, bodyBytes);
        fields.copyTo(out);
        out.writeBytes(payload.array(), payload.offset(), payload.length());
    }

    private Publish encode(Message message, Consumer<Settlement> outcome) {
        if (message.persistent() && !acknowledges) {
            throw new Uncarriable("it is persistent, and the far side takes only QoS 0");
        }
        FieldWriter block = new FieldWriter();
        if (isVersion5) {
            FieldWriter properties = new FieldWriter();
            MessageMapping.write(message, properties, connection);
            block.variableInteger(properties.size()).raw(properties.written());
        }
        int qos = message.persistent() ? 1 : 0;
        Bytes topic = TopicName.of(message.address(), "the address");
        Bytes payload = message.body().content();
        long packetBytes = FieldWriter.packetSize(2L + topic.length() + 2L * qos + block.size() + payload.length());
        if (packetBytes > maxPacketBytes) {
            throw new Uncarriable(
                    "its PUBLISH would have " + packetBytes + " bytes, and the far side takes " + maxPacketBytes);
        }
        return new Publish(qos, message.retain() && retains, topic, block.written(), payload, outcome);
    }

    private void sendWaiting() {
        while (!waiting.isEmpty() && (waiting.element().qos == 0 || publishing.size() < receiveMaximum)) {
            Publish next = waiting.remove();
            FieldWriter fields = new FieldWriter().binary(next.topic, "the address");
            if (next.qos > 0) {
                int packetId = freePacketId();
                publishing.put(packetId, next.outcome);
                fields.twoBytes(packetId);
            }
            int flags = next.qos << PacketType.QOS_SHIFT | (next.retain ? PacketType.RETAIN_FLAG : 0);
            write(connection, PacketType.PUBLISH.firstByte() | flags, fields.raw(next.properties), next.payload);
            if (next.qos == 0) {
                next.outcome.accept(Settlement.ACCEPT);
            }
        }
    }

    // A bridge's window and forwards together are far fewer than the identifiers.
    private int freePacketId() {
        do {
            lastPacketId = lastPacketId % Limits.PACKET_IDS + 1;
        } while (publishing.containsKey(lastPacketId) || subscribing.containsKey(lastPacketId));
        return lastPacketId;
    }

    private static Bytes filterOf(AddressPattern pattern) {
        StringJoiner levels =
                new StringJoiner("/", pattern.kind() == Address.Kind.QUEUE ? TopicName.QUEUE_PREFIX : "", "");
        for (String segment : pattern.segments()) {
            if (TopicName.hasWildcard(segment)) {
                throw new Uncarriable("MQTT cannot carry + or # in an address. The wildcards here are * and >");
            }
            levels.add(segment.equals(AddressPattern.ANY) ? "+" : TopicName.swapSeparators(segment));
        }
        return FieldWriter.encode((pattern.openEnded() ? levels.add("#") : levels).toString(), "the filter");
    }

    private static MqttProperties rest(FieldReader fields, PropertyBlock block) {
        return fields.hasMore() ? block.read(fields) : MqttProperties.NO_PROPERTIES;
    }

    private static long limit(MqttProperties terms, int property, long most) {
        long given = PropertyBlock.number(terms, property);
        return given == PropertyBlock.ABSENT ? most : Math.min(given, most);
    }
}
