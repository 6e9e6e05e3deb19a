package io.dragoman.mqtt;

import io.dragoman.api.message.Bytes;
import io.dragoman.api.protocol.Connection;
import io.netty.buffer.ByteBuf;
import io.netty.handler.codec.mqtt.MqttProperties;
import io.netty.handler.codec.mqtt.MqttVersion;
import org.jspecify.annotations.Nullable;

/**
 * The other end of one connection: how far it has got, what it can read, and the writing of every packet but PUBLISH in
 * a form and size that it can read. It is used on the connection's thread.
 *
 * <p>The stages go {@code NEW}, {@code CONNECTING} (from CONNECT to CONNACK, when input waits), {@code CONNECTED}, and
 * from any of those to {@code GONE}.
 */
final class Client {
    private static final int MAX_REASON_CHARACTERS = 256;

    private enum Stage {
        NEW,
        CONNECTING,
        CONNECTED,
        GONE
    }

    private final Connection connection;
    private Stage stage = Stage.NEW;
    private MqttVersion version = MqttVersion.MQTT_3_1_1;
    private int maxPacketBytes = Limits.PROTOCOL_PACKET_BYTES;
    private boolean wantsReasons = true;

    Client(Connection connection) {
        this.connection = connection;
    }

    Connection connection() {
        return connection;
    }

    MqttVersion version() {
        return version;
    }

    boolean isVersion5() {
        return version == MqttVersion.MQTT_5;
    }

    int maxPacketBytes() {
        return maxPacketBytes;
    }

    boolean isConnected() {
        return stage == Stage.CONNECTED;
    }

    boolean isGone() {
        return stage == Stage.GONE;
    }

    /** Whether it takes a packet with this many bytes after the fixed header. */
    boolean takes(long bodyBytes) {
        return FieldWriter.packetSize(bodyBytes) <= maxPacketBytes;
    }

    void speaks(MqttVersion asked) {
        version = asked;
    }

    /** Its CONNECT has been read, with these wishes. */
    void connecting(int largestPacketBytes, boolean problemInformation) {
        stage = Stage.CONNECTING;
        maxPacketBytes = largestPacketBytes;
        wantsReasons = problemInformation;
    }

    /** Writes the CONNACK that lets it in. The properties are known to fit. */
    void accept(boolean sessionPresent, Bytes properties) {
        stage = Stage.CONNECTED;
        boolean flagged = sessionPresent && version != MqttVersion.MQTT_3_1;
        FieldWriter body = new FieldWriter().oneByte(flagged ? 1 : 0).oneByte(ReasonCode.SUCCESS);
        write(
                PacketType.CONNACK,
                isVersion5() ? body.variableInteger(properties.length()).raw(properties) : body);
    }

    /** It said goodbye. */
    void close() {
        stage = Stage.GONE;
        connection.close();
    }

    void abort(Violation violation) {
        abort(violation.reasonCode(), violation.description());
    }

    /** Tells it why if its version can, closes the connection, and has the cause logged. */
    void abort(int reasonCode, String cause) {
        if (stage != Stage.GONE) {
            writeLastWords(reasonCode, cause, null);
            connection.abort(cause);
        }
    }

    /** Writes the CONNACK or DISCONNECT that says why the connection is about to close, if there is one. */
    void writeLastWords(int reasonCode, String cause, @Nullable String otherServer) {
        Stage reached = stage;
        stage = Stage.GONE;
        if (reached == Stage.CONNECTED && isVersion5()) {
            writeParting(PacketType.DISCONNECT, new FieldWriter().oneByte(reasonCode), cause, otherServer);
        } else if (reached == Stage.NEW || reached == Stage.CONNECTING) {
            int returnCode = ReasonCode.toReturnCode(reasonCode);
            if (isVersion5()) {
                writeParting(PacketType.CONNACK, new FieldWriter().twoBytes(reasonCode), cause, otherServer);
            } else if (returnCode != ReasonCode.NO_RETURN_CODE) {
                write(PacketType.CONNACK, new FieldWriter().twoBytes(returnCode));
            }
        }
    }

    void writePingResponse() {
        connection.output(2).writeShort(PacketType.PINGRESP.firstByte() << 8);
    }

    /** Writes a PUBACK, PUBREC, PUBREL or PUBCOMP that reports success. */
    void writeAcknowledgement(PacketType type, int packetId) {
        connection.output(4).writeInt(type.firstByte() << 24 | 2 << 16 | packetId);
    }

    /** Writes an acknowledgement with a reason, which before MQTT 5 is left out. */
    void writeAcknowledgement(PacketType type, int packetId, int reasonCode, String reason) {
        if (isVersion5()) {
            FieldWriter head = new FieldWriter().twoBytes(packetId).oneByte(reasonCode);
            writeExplained(type, head, new FieldWriter(), wantsReasons ? reason : null, Bytes.EMPTY);
        } else {
            writeAcknowledgement(type, packetId);
        }
    }

    /** Writes a SUBACK or UNSUBACK, given one of MQTT 5's codes for each filter. */
    void writeFilterResults(PacketType type, int packetId, byte[] codes, @Nullable String reason) {
        FieldWriter head = new FieldWriter().twoBytes(packetId);
        if (isVersion5()) {
            writeExplained(type, head, new FieldWriter(), wantsReasons ? reason : null, Bytes.wrap(codes));
            return;
        }
        if (type == PacketType.SUBACK) {
            for (byte code : codes) {
                head.oneByte(Math.min(code & 0xFF, ReasonCode.UNSPECIFIED_ERROR));
            }
        }
        write(type, head);
    }

    private void writeParting(PacketType type, FieldWriter head, String cause, @Nullable String otherServer) {
        FieldWriter properties = new FieldWriter();
        if (otherServer != null) {
            properties.oneByte(MqttProperties.SERVER_REFERENCE).text(otherServer, "the server reference");
        }
        writeExplained(type, head, properties, cause, Bytes.EMPTY);
    }

    /** Puts the properties and the reason string between head and tail if the client has room for them, or else none. */
    private void writeExplained(
            PacketType type, FieldWriter head, FieldWriter properties, @Nullable String reason, Bytes tail) {
        if (reason != null) {
            properties.oneByte(MqttProperties.REASON_STRING).text(printable(reason), "the reason");
        }
        int otherBytes = head.size() + FieldWriter.variableIntegerSize(properties.size()) + tail.length();
        Bytes shown = takes((long) otherBytes + properties.size()) ? properties.written() : Bytes.EMPTY;
        write(type, head.variableInteger(shown.length()).raw(shown).raw(tail));
    }

    private void write(PacketType type, FieldWriter body) {
        if (takes(body.size())) {
            ByteBuf out = connection.output((int) FieldWriter.packetSize(body.size()));
            FieldWriter.writeVariableInteger(out.writeByte(type.firstByte()), body.size());
            body.copyTo(out);
        }
    }

    /** A reason may quote a client's text, and must not give the reader's own decoder cause to hang up. */
    private static String printable(String reason) {
        StringBuilder text = new StringBuilder();
        reason.codePoints()
                .limit(MAX_REASON_CHARACTERS)
                .forEach(codePoint -> text.appendCodePoint(SafeText.isDisallowed(codePoint) ? '?' : codePoint));
        return text.toString();
    }
}
