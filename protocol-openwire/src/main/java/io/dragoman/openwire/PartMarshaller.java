package io.dragoman.openwire;

import io.dragoman.api.protocol.ProtocolViolation;
import java.io.DataInput;
import java.io.IOException;
import org.apache.activemq.command.ActiveMQDestination;
import org.apache.activemq.command.ConnectionId;
import org.apache.activemq.command.ConsumerId;
import org.apache.activemq.command.DataStructure;
import org.apache.activemq.command.LocalTransactionId;
import org.apache.activemq.command.MessageId;
import org.apache.activemq.command.ProducerId;
import org.apache.activemq.command.SessionId;
import org.apache.activemq.command.XATransactionId;
import org.apache.activemq.openwire.BooleanStream;
import org.apache.activemq.openwire.DataStreamMarshaller;
import org.apache.activemq.openwire.OpenWireFormat;
import org.apache.activemq.openwire.v12.BaseDataStreamMarshaller;

/** Reads an id or a destination inside a command with the library's marshaller, and bounds its depth and size. */
final class PartMarshaller extends BaseDataStreamMarshaller {
    private final DataStreamMarshaller library;

    PartMarshaller(DataStreamMarshaller library) {
        this.library = library;
    }

    @Override
    public byte getDataStructureType() {
        return library.getDataStructureType();
    }

    @Override
    public DataStructure createObject() {
        return library.createObject();
    }

    @Override
    public void tightUnmarshal(OpenWireFormat format, Object part, DataInput in, BooleanStream flags)
            throws IOException {
        FrameInput frame = (FrameInput) in;
        int start = frame.enter();
        library.tightUnmarshal(format, part, in, flags);
        check(part, frame.leave(start));
    }

    @Override
    public void looseUnmarshal(OpenWireFormat format, Object part, DataInput in) throws IOException {
        FrameInput frame = (FrameInput) in;
        int start = frame.enter();
        library.looseUnmarshal(format, part, in);
        check(part, frame.leave(start));
    }

    private static void check(Object part, int sizeBytes) {
        int limit = part instanceof ActiveMQDestination ? Limits.MAX_DESTINATION_BYTES : Limits.MAX_ID_BYTES;
        if (sizeBytes > limit) {
            throw new ProtocolViolation("the " + part.getClass().getSimpleName() + " has " + sizeBytes
                    + " bytes, over the limit of " + limit);
        }
        if (part instanceof ActiveMQDestination destination
                && destination.isComposite()
                && destination.getCompositeDestinations().length > Limits.MAX_COMPOSITE_PARTS) {
            throw new ProtocolViolation("a composite destination has at most " + Limits.MAX_COMPOSITE_PARTS + " parts");
        }
        if (!isWhole(part)) {
            throw new ProtocolViolation("the " + part.getClass().getSimpleName() + " lacks a field");
        }
    }

    /** The library's own comparisons would fail on any other. */
    private static boolean isWhole(Object part) {
        if (part instanceof MessageId id) {
            return id.getProducerId() != null;
        } else if (part instanceof ProducerId id) {
            return id.getConnectionId() != null;
        } else if (part instanceof ConsumerId id) {
            return id.getConnectionId() != null;
        } else if (part instanceof SessionId id) {
            return id.getConnectionId() != null;
        } else if (part instanceof ConnectionId id) {
            return id.getValue() != null;
        } else if (part instanceof LocalTransactionId id) {
            return id.getConnectionId() != null;
        } else if (part instanceof XATransactionId id) {
            return id.getGlobalTransactionId() != null && id.getBranchQualifier() != null;
        }
        return true;
    }
}
