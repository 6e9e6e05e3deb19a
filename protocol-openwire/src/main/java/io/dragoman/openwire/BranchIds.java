package io.dragoman.openwire;

import io.dragoman.api.message.Bytes;
import io.dragoman.api.protocol.ProtocolViolation;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Objects;
import org.apache.activemq.command.DataStructure;
import org.apache.activemq.command.XATransactionId;
import org.jspecify.annotations.Nullable;

/**
 * An XA id as the broker stores it: the letters {@code XA}, four bytes of format, the global id's length in one byte, the
 * global id and the branch qualifier.
 */
final class BranchIds {
    private static final short MARK = 'X' << 8 | 'A';
    private static final int HEADER_BYTES = Short.BYTES + Integer.BYTES + 1;

    /** XA allows 64, which not every transaction manager keeps to. */
    private static final int MAX_PART_BYTES = 250;

    /** The most that an answer's array can hold. */
    private static final int MAX_LISTED = Short.MAX_VALUE;

    private BranchIds() {}

    static Bytes encode(XATransactionId id) {
        byte[] global = id.getGlobalTransactionId();
        byte[] qualifier = id.getBranchQualifier();
        if (global.length > MAX_PART_BYTES || qualifier.length > MAX_PART_BYTES) {
            throw new ProtocolViolation("each part of an XA id has at most " + MAX_PART_BYTES + " bytes");
        }
        return Bytes.wrap(ByteBuffer.allocate(HEADER_BYTES + global.length + qualifier.length)
                .putShort(MARK)
                .putInt(id.getFormatId())
                .put((byte) global.length)
                .put(global)
                .put(qualifier)
                .array());
    }

    /** Leaves out the ids that another plugin made in a form of its own. */
    static DataStructure[] decodeAll(List<Bytes> ids) {
        return ids.stream()
                .map(BranchIds::decode)
                .filter(Objects::nonNull)
                .limit(MAX_LISTED)
                .toArray(DataStructure[]::new);
    }

    private static @Nullable XATransactionId decode(Bytes stored) {
        ByteBuffer in = ByteBuffer.wrap(stored.toArray());
        if (in.remaining() < HEADER_BYTES || in.getShort() != MARK) {
            return null;
        }
        XATransactionId id = new XATransactionId();
        id.setFormatId(in.getInt());
        int globalBytes = Byte.toUnsignedInt(in.get());
        if (globalBytes > in.remaining()) {
            return null;
        }
        id.setGlobalTransactionId(stored.slice(HEADER_BYTES, globalBytes).toArray());
        id.setBranchQualifier(stored.slice(HEADER_BYTES + globalBytes, in.remaining() - globalBytes)
                .toArray());
        return id;
    }
}
