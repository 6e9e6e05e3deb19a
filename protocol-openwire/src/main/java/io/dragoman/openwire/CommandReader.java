package io.dragoman.openwire;

import io.dragoman.api.protocol.ProtocolViolation;
import io.netty.buffer.ByteBuf;
import java.io.DataInput;
import java.io.EOFException;
import java.io.IOException;
import java.lang.reflect.Field;
import org.apache.activemq.command.Command;
import org.apache.activemq.command.CommandTypes;
import org.apache.activemq.command.DataStructure;
import org.apache.activemq.openwire.BooleanStream;
import org.apache.activemq.openwire.DataStreamMarshaller;
import org.apache.activemq.openwire.OpenWireFormat;
import org.apache.activemq.openwire.v12.MessageAckMarshaller;
import org.jspecify.annotations.Nullable;

/**
 * Reads commands with the library's marshallers, which on their own would build any structure anywhere, to any depth,
 * and load the class that an exception names. Here they are only ever reached through two lists: the commands that a
 * client may send, and the ids and destinations that those hold.
 *
 * <p>Confined to the connection's thread. A command shares no memory with its frame.
 */
final class CommandReader {
    private static final byte[] COMMANDS = {
        CommandTypes.WIREFORMAT_INFO,
        CommandTypes.KEEP_ALIVE_INFO,
        CommandTypes.SHUTDOWN_INFO,
        CommandTypes.CONNECTION_INFO,
        CommandTypes.CONNECTION_CONTROL,
        CommandTypes.SESSION_INFO,
        CommandTypes.PRODUCER_INFO,
        CommandTypes.CONSUMER_INFO,
        CommandTypes.CONSUMER_CONTROL,
        CommandTypes.DESTINATION_INFO,
        CommandTypes.TRANSACTION_INFO,
        CommandTypes.REMOVE_INFO,
        CommandTypes.REMOVE_SUBSCRIPTION_INFO,
        CommandTypes.MESSAGE_PULL,
        CommandTypes.MESSAGE_ACK,
        CommandTypes.RESPONSE,
        CommandTypes.ACTIVEMQ_MESSAGE,
        CommandTypes.ACTIVEMQ_BYTES_MESSAGE,
        CommandTypes.ACTIVEMQ_MAP_MESSAGE,
        CommandTypes.ACTIVEMQ_OBJECT_MESSAGE,
        CommandTypes.ACTIVEMQ_STREAM_MESSAGE,
        CommandTypes.ACTIVEMQ_TEXT_MESSAGE,
        CommandTypes.ACTIVEMQ_BLOB_MESSAGE
    };

    private static final byte[] PARTS = {
        CommandTypes.ACTIVEMQ_QUEUE,
        CommandTypes.ACTIVEMQ_TOPIC,
        CommandTypes.ACTIVEMQ_TEMP_QUEUE,
        CommandTypes.ACTIVEMQ_TEMP_TOPIC,
        CommandTypes.MESSAGE_ID,
        CommandTypes.ACTIVEMQ_LOCAL_TRANSACTION_ID,
        CommandTypes.ACTIVEMQ_XA_TRANSACTION_ID,
        CommandTypes.CONNECTION_ID,
        CommandTypes.SESSION_ID,
        CommandTypes.CONSUMER_ID,
        CommandTypes.PRODUCER_ID,
        CommandTypes.BROKER_ID
    };

    private static final int FIRST_VERSION_WITH_POISON_CAUSE = 7;

    /** The library offers no other way to choose what it may build. */
    private static final Field MARSHALLERS = marshallersField();

    private final OpenWireFormat format;
    private final @Nullable DataStreamMarshaller[] commands = new DataStreamMarshaller[256];
    private final BooleanStream flags = new BooleanStream();

    CommandReader(Terms terms) {
        format = terms.newFormat();
        DataStreamMarshaller[] parts = new DataStreamMarshaller[256];
        DataStreamMarshaller[] all = exchangeMarshallers(format, parts);
        for (byte type : PARTS) {
            parts[type] = new PartMarshaller(all[type]);
        }
        for (byte type : COMMANDS) {
            commands[type] = all[type];
        }
        if (terms.version() >= FIRST_VERSION_WITH_POISON_CAUSE) {
            commands[CommandTypes.MESSAGE_ACK] = new AckMarshaller();
        }
    }

    /** Borrows the frame, which starts at its type. Throws {@link ProtocolViolation} for anything amiss. */
    Command read(ByteBuf frame) {
        int type = frame.readUnsignedByte();
        DataStreamMarshaller marshaller = commands[type];
        if (marshaller == null) {
            throw new ProtocolViolation("a client may not send a command of type " + type);
        }
        // The library checks each array's length against this before it allocates the array.
        format.setMaxFrameSize(frame.readableBytes());
        FrameInput input = new FrameInput(frame);
        DataStructure command = marshaller.createObject();
        try {
            if (format.isTightEncodingEnabled()) {
                flags.unmarshal(input);
                marshaller.tightUnmarshal(format, command, input, flags);
            } else {
                marshaller.looseUnmarshal(format, command, input);
            }
        } catch (IOException | RuntimeException | AssertionError malformed) {
            // The library asserts that a frame has the flags which it needs.
            throw new ProtocolViolation(
                    "its " + command.getClass().getSimpleName() + " command is malformed: " + describe(malformed));
        }
        return (Command) command;
    }

    private static String describe(Throwable problem) {
        if (problem instanceof EOFException) {
            return "it runs past the end of its frame";
        }
        if (problem instanceof ClassCastException) {
            return "a field holds the wrong kind of structure";
        }
        return problem instanceof ProtocolViolation ? String.valueOf(problem.getMessage()) : problem.toString();
    }

    private static DataStreamMarshaller[] exchangeMarshallers(OpenWireFormat format, DataStreamMarshaller[] table) {
        try {
            DataStreamMarshaller[] before = (DataStreamMarshaller[]) MARSHALLERS.get(format);
            MARSHALLERS.set(format, table);
            return before;
        } catch (IllegalAccessException e) {
            throw new LinkageError("the library's table of marshallers cannot be replaced", e);
        }
    }

    private static Field marshallersField() {
        try {
            Field field = OpenWireFormat.class.getDeclaredField("dataMarshallers");
            field.setAccessible(true);
            return field;
        } catch (NoSuchFieldException e) {
            throw new LinkageError("the library has no table of marshallers", e);
        }
    }

    /** Reads the cause of a poison acknowledgement as mere text. The layout has not changed since it was added. */
    private static final class AckMarshaller extends MessageAckMarshaller {
        @Override
        protected @Nullable Throwable tightUnmarsalThrowable(OpenWireFormat format, DataInput in, BooleanStream flags)
                throws IOException {
            return flags.readBoolean() ? cause(tightUnmarshalString(in, flags), tightUnmarshalString(in, flags)) : null;
        }

        @Override
        protected @Nullable Throwable looseUnmarsalThrowable(OpenWireFormat format, DataInput in) throws IOException {
            return in.readBoolean() ? cause(looseUnmarshalString(in), looseUnmarshalString(in)) : null;
        }

        private static Throwable cause(@Nullable String className, @Nullable String message) {
            return new Throwable(message == null ? className : message);
        }
    }
}
