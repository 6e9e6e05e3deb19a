package io.dragoman.amqp;

import io.dragoman.api.message.Bytes;
import io.dragoman.api.protocol.Connection;
import io.netty.buffer.ByteBuf;
import org.apache.qpid.proton.amqp.messaging.Accepted;
import org.apache.qpid.proton.amqp.transport.ErrorCondition;
import org.apache.qpid.proton.amqp.transport.FrameBody;
import org.apache.qpid.proton.codec.EncodingCodes;
import org.jspecify.annotations.Nullable;

/**
 * Writes a connection's frames into the host's output buffer, on the connection's thread. Transfers and dispositions,
 * which are written for each message, have a fixed layout and bypass the codec.
 */
final class FrameWriter {
    static final int HEADER_BYTES = 8;
    static final int AMQP_FRAME = 0;
    static final int SASL_FRAME = 1;

    /** The frame size that every peer takes. */
    static final int MIN_FRAME_BYTES = 512;

    /** The outcome of nearly every message. */
    static final Bytes ACCEPTED = ProtonCodec.encode(Accepted.getInstance());

    private static final int LIST_START_BYTES = 6;
    private static final int TRANSFER_FIELD_BYTES = 19;
    private static final int TRANSFER_BYTES = HEADER_BYTES + LIST_START_BYTES + TRANSFER_FIELD_BYTES;
    private static final int ACCEPTANCE_FIELD_BYTES = 12 + ACCEPTED.length();
    private static final int ACCEPTANCE_BYTES = HEADER_BYTES + LIST_START_BYTES + ACCEPTANCE_FIELD_BYTES;
    private static final int NO_CHANNEL = -1;

    private final Connection host;
    private int maxFrameBytes = MIN_FRAME_BYTES;

    // If the last frame written accepted a range of deliveries: its channel, and the id that would extend it.
    private int acceptedChannel = NO_CHANNEL;
    private int nextAcceptedId;

    FrameWriter(Connection host) {
        this.host = host;
    }

    void limitFrames(long peerMaxFrameBytes) {
        maxFrameBytes = (int) Math.min(peerMaxFrameBytes, Limits.MAX_FRAME_BYTES);
    }

    /** How much of a message fits in one transfer frame. */
    int maxTransferPayloadBytes() {
        return maxFrameBytes - TRANSFER_BYTES;
    }

    @Nullable
    ErrorCondition error(@Nullable Fault fault) {
        return fault == null ? null : fault.toError(maxFrameBytes);
    }

    boolean fits(Bytes body) {
        return HEADER_BYTES + body.length() <= maxFrameBytes;
    }

    void protocolHeader(long header) {
        host.output(Long.BYTES).writeLong(header);
    }

    void heartbeat() {
        start(HEADER_BYTES, AMQP_FRAME, 0);
    }

    void sasl(Object body) {
        write(SASL_FRAME, 0, ProtonCodec.encode(body));
    }

    void write(int channel, FrameBody performative) {
        write(channel, ProtonCodec.encode(performative));
    }

    void write(int channel, Bytes body) {
        write(AMQP_FRAME, channel, body);
    }

    /** Writes a transfer, tagged with its id, and returns the buffer to append that much of the message to. */
    ByteBuf transfer(int channel, int handle, int deliveryId, boolean settled, boolean more, int payloadBytes) {
        ByteBuf out = start(TRANSFER_BYTES + payloadBytes, AMQP_FRAME, channel);
        startList(out, Descriptor.TRANSFER, TRANSFER_FIELD_BYTES, 6);
        out.writeByte(EncodingCodes.UINT).writeInt(handle);
        out.writeByte(EncodingCodes.UINT).writeInt(deliveryId);
        out.writeShort(EncodingCodes.VBIN8 << 8 | Integer.BYTES).writeInt(deliveryId);
        return out.writeMedium(EncodingCodes.UINT0 << 16 | flag(settled) << 8 | flag(more));
    }

    /**
     * Accepts and settles a delivery. While the frame that accepted the one before it is still the last thing in the
     * output buffer, its range is extended instead, so that one frame answers a whole batch.
     */
    void accept(int channel, int deliveryId) {
        boolean follows = channel == acceptedChannel && deliveryId == nextAcceptedId;
        ByteBuf out = host.output(ACCEPTANCE_BYTES);
        if (follows && out.readableBytes() >= ACCEPTANCE_BYTES) {
            out.setInt(out.writerIndex() - ACCEPTED.length() - 1 - Integer.BYTES, deliveryId);
        } else {
            out = start(ACCEPTANCE_BYTES, AMQP_FRAME, channel);
            startList(out, Descriptor.DISPOSITION, ACCEPTANCE_FIELD_BYTES, 5);
            out.writeByte(flag(true)); // role: receiver
            out.writeByte(EncodingCodes.UINT).writeInt(deliveryId); // first
            out.writeByte(EncodingCodes.UINT).writeInt(deliveryId); // last
            out.writeByte(flag(true)); // settled
            out.writeBytes(ACCEPTED.array(), ACCEPTED.offset(), ACCEPTED.length());
        }
        acceptedChannel = channel;
        nextAcceptedId = deliveryId + 1;
    }

    private void write(int type, int channel, Bytes body) {
        start(HEADER_BYTES + body.length(), type, channel).writeBytes(body.array(), body.offset(), body.length());
    }

    private ByteBuf start(int frameBytes, int type, int channel) {
        acceptedChannel = NO_CHANNEL;
        return host.output(frameBytes)
                .writeLong((long) frameBytes << 32 | (HEADER_BYTES / 4) << 24 | type << 16 | channel);
    }

    private static void startList(ByteBuf out, int descriptor, int fieldBytes, int fields) {
        out.writeInt(EncodingCodes.SMALLULONG << 16 | descriptor << 8 | (EncodingCodes.LIST8 & 0xFF));
        out.writeShort((fieldBytes + 1) << 8 | fields);
    }

    private static int flag(boolean value) {
        return value ? EncodingCodes.BOOLEAN_TRUE : EncodingCodes.BOOLEAN_FALSE;
    }
}
