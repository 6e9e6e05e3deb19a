package io.dragoman.mqtt;

import io.netty.buffer.ByteBuf;
import io.netty.handler.codec.mqtt.MqttVersion;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Holds CONNECT, SUBSCRIBE, UNSUBSCRIBE and DISCONNECT to the specification before Netty decodes them. What Netty
 * forgives (a repeated or misplaced property, reserved bits, flags that contradict each other) no longer shows in the
 * objects that it makes, so it has to be found in the bytes.
 */
final class ControlChecks {
    private static final byte[] NAME = "\0\4MQTT".getBytes(StandardCharsets.US_ASCII);
    private static final byte[] NAME_3_1 = "\0\6MQIsdp".getBytes(StandardCharsets.US_ASCII);

    private static final int RESERVED_FLAG = 0x01;
    private static final int WILL_FLAG = 0x04;
    private static final int WILL_QOS_BITS = 0x18;
    private static final int WILL_RETAIN_FLAG = 0x20;
    private static final int PASSWORD_FLAG = 0x40;
    private static final int USER_FLAG = 0x80;

    private static final int QOS_BITS = 0x03;
    private static final int RETAIN_HANDLING_BITS = 0x30;
    private static final int RESERVED_OPTION_BITS = 0xC0;

    private ControlChecks() {}

    /**
     * The version that a CONNECT asks for, or null while too little of it has come. It judges each byte as it arrives,
     * so that a stream which only happens to start like a CONNECT does not wait for the length that it seems to claim.
     */
    static @Nullable MqttVersion version(ByteBuf in, int bodyIndex, int bodyLength) {
        int present = Math.min(bodyLength, in.writerIndex() - bodyIndex);
        byte[] start = new byte[Math.min(present, NAME_3_1.length + 1)];
        in.getBytes(bodyIndex, start);
        boolean oldName = start.length > 1 && start[1] == NAME_3_1[1];
        byte[] name = oldName ? NAME_3_1 : NAME;
        int compared = Math.min(start.length, name.length);
        if (bodyLength <= name.length || !Arrays.equals(start, 0, compared, name, 0, compared)) {
            throw Violation.malformed("CONNECT does not name the protocol MQTT");
        }
        if (start.length <= name.length) {
            return null;
        }
        byte level = start[name.length];
        for (MqttVersion version : MqttVersion.values()) {
            if (version.protocolLevel() == level && oldName == (version == MqttVersion.MQTT_3_1)) {
                return version;
            }
        }
        throw new Violation(ReasonCode.UNSUPPORTED_VERSION, "protocol level " + (level & 0xFF) + " is not supported");
    }

    /** Checks a whole packet, and rewrites in place what MQTT 3.1 allows and Netty does not. */
    static void check(PacketType type, byte[] packet, int bodyIndex, MqttVersion version) {
        FieldReader fields = new FieldReader(packet, bodyIndex, packet.length);
        packet[0] = (byte) type.firstByte();
        switch (type) {
            case CONNECT -> {
                int flagsIndex = bodyIndex + 2 + fields.binary("the name").length() + 1;
                int flags = connect(fields, version);
                packet[flagsIndex] = (byte) flags;
            }
            case SUBSCRIBE, UNSUBSCRIBE -> filters(type, fields, version);
            default -> reasonAndProperties(type, fields, version);
        }
        fields.expectEnd(type);
    }

    /** Reads what may end an acknowledgement or make up a DISCONNECT, and gives the reason code. */
    static int reasonAndProperties(PacketType type, FieldReader fields, MqttVersion version) {
        if (version != MqttVersion.MQTT_5 || !fields.hasMore()) {
            return ReasonCode.SUCCESS;
        }
        int code = fields.oneByte("the reason code");
        if (!ReasonCode.isDefined(type, code)) {
            throw Violation.protocolError(String.format("%s has no reason code 0x%02X", type, code));
        }
        if (fields.hasMore()) {
            (type == PacketType.DISCONNECT ? PropertyBlock.DISCONNECT : PropertyBlock.ACKNOWLEDGEMENT).read(fields);
        }
        return code;
    }

    /** Gives the flags as MQTT 3.1.1 would have them. */
    private static int connect(FieldReader fields, MqttVersion version) {
        fields.oneByte("the protocol level");
        int flags = connectFlags(fields.oneByte("the connect flags"), version);
        fields.twoBytes("the keep-alive");
        properties(PropertyBlock.CONNECT, fields, version);
        fields.text("the client identifier");
        if ((flags & WILL_FLAG) != 0) {
            properties(PropertyBlock.WILL, fields, version);
            fields.text("the will topic");
            fields.binary("the will payload");
        }
        // MQTT 3.1 lets a packet end before a user name or password that its flags announce.
        boolean mayEndEarly = version == MqttVersion.MQTT_3_1;
        if (mayEndEarly && !fields.hasMore()) {
            flags &= ~USER_FLAG;
        }
        if ((flags & USER_FLAG) != 0) {
            fields.text("the user name");
        }
        if (mayEndEarly && !fields.hasMore()) {
            flags &= ~PASSWORD_FLAG;
        }
        if ((flags & PASSWORD_FLAG) != 0) {
            fields.binary("the password");
        }
        return flags;
    }

    private static int connectFlags(int written, MqttVersion version) {
        int unused = RESERVED_FLAG | ((written & WILL_FLAG) == 0 ? WILL_QOS_BITS | WILL_RETAIN_FLAG : 0);
        int flags = version == MqttVersion.MQTT_3_1 ? written & ~unused : written;
        if ((flags & RESERVED_FLAG) != 0) {
            throw Violation.malformed("the reserved flag of CONNECT is set");
        }
        if ((flags & unused) != 0) {
            throw Violation.malformed("CONNECT has a will QoS or will retain flag but no will");
        }
        if ((flags & WILL_QOS_BITS) == WILL_QOS_BITS) {
            throw Violation.malformed("the will has QoS 3");
        }
        if (version != MqttVersion.MQTT_5 && (flags & (USER_FLAG | PASSWORD_FLAG)) == PASSWORD_FLAG) {
            throw Violation.malformed("CONNECT has a password but no user name");
        }
        return flags;
    }

    private static void filters(PacketType type, FieldReader fields, MqttVersion version) {
        boolean subscribing = type == PacketType.SUBSCRIBE;
        fields.packetId();
        properties(subscribing ? PropertyBlock.SUBSCRIBE : PropertyBlock.UNSUBSCRIBE, fields, version);
        if (!fields.hasMore()) {
            throw Violation.protocolError(type + " has no topic filter");
        }
        while (fields.hasMore()) {
            TopicFilter.checkSyntax(fields.text("a topic filter"));
            if (subscribing) {
                subscriptionOptions(fields.oneByte("a subscription's options"), version);
            }
        }
    }

    private static void subscriptionOptions(int options, MqttVersion version) {
        if ((options & (version == MqttVersion.MQTT_5 ? RESERVED_OPTION_BITS : ~QOS_BITS)) != 0) {
            throw Violation.malformed("a subscription's options have reserved bits set");
        }
        if ((options & QOS_BITS) == QOS_BITS) {
            throw Violation.protocolError("a subscription asks for QoS 3");
        }
        if ((options & RETAIN_HANDLING_BITS) == RETAIN_HANDLING_BITS) {
            throw Violation.protocolError("a subscription asks for retain handling 3");
        }
    }

    private static void properties(PropertyBlock block, FieldReader fields, MqttVersion version) {
        if (version == MqttVersion.MQTT_5) {
            block.read(fields);
        }
    }
}
