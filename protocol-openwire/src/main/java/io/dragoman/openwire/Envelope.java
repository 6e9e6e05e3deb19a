package io.dragoman.openwire;

import io.dragoman.api.message.Bytes;
import io.dragoman.api.message.Original;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.activemq.command.ActiveMQBlobMessage;
import org.apache.activemq.command.ActiveMQBytesMessage;
import org.apache.activemq.command.ActiveMQDestination;
import org.apache.activemq.command.ActiveMQMapMessage;
import org.apache.activemq.command.ActiveMQMessage;
import org.apache.activemq.command.ActiveMQObjectMessage;
import org.apache.activemq.command.ActiveMQStreamMessage;
import org.apache.activemq.command.ActiveMQTextMessage;
import org.apache.activemq.command.CommandTypes;
import org.apache.activemq.command.MessageId;
import org.apache.activemq.util.ByteSequence;
import org.jspecify.annotations.Nullable;

/**
 * A message's {@link Original}: all that its sender gave and that a neutral message does not hold. It is stored, and is
 * the same whatever version and encoding the sender spoke.
 *
 * <pre>
 * type │ flags │ [extras: size, map] │ properties: size, as sent │ content as sent, to the end
 * </pre>
 *
 * The type and the flags are a byte each and a size is four. The extras are the headers that few messages have.
 */
final class Envelope {
    static final String FORMAT = "openwire/1";

    private static final int COMPRESSED = 1;
    private static final int HAS_EXTRAS = 2;

    /** The message's id is the spelling of a producer's id and a sequence number. */
    private static final int NUMBERED = 4;

    private static final String REPLY_TO = "replyTo";
    private static final String ORIGINAL_DESTINATION = "originalDestination";
    private static final String USER = "user";
    private static final String BLOB_URL = "blobUrl";
    private static final String BLOB_TYPE = "blobType";

    private final Bytes bytes;
    private final byte type;
    private final int flags;
    private final Bytes extras;
    private final Bytes properties;
    private final Bytes content;

    Envelope(Bytes bytes) {
        this.bytes = bytes;
        ByteBuffer in = ByteBuffer.wrap(bytes.array(), bytes.offset(), bytes.length());
        type = in.get();
        flags = in.get();
        extras = (flags & HAS_EXTRAS) == 0 ? Bytes.EMPTY : take(in, in.getInt());
        properties = take(in, in.getInt());
        content = take(in, in.remaining());
    }

    static Envelope of(ActiveMQMessage sent) {
        Bytes extras = extrasOf(sent);
        Bytes properties = Sequences.bytes(sent.getMarshalledProperties());
        Bytes content = Sequences.bytes(sent.getContent());
        int extrasBytes = extras.length() == 0 ? 0 : Integer.BYTES + extras.length();
        MessageId id = sent.getMessageId();
        int flags = (sent.isCompressed() ? COMPRESSED : 0)
                | (extrasBytes > 0 ? HAS_EXTRAS : 0)
                | (id != null && id.getTextView() == null ? NUMBERED : 0);
        ByteBuffer out = ByteBuffer.allocate(2 + extrasBytes + Integer.BYTES + payloadBytes(sent));
        out.put(sent.getDataStructureType()).put((byte) flags);
        if (extrasBytes > 0) {
            out.putInt(extras.length()).put(extras.array(), extras.offset(), extras.length());
        }
        out.putInt(properties.length()).put(properties.array(), properties.offset(), properties.length());
        out.put(content.array(), content.offset(), content.length());
        return new Envelope(Bytes.wrap(out.array()));
    }

    /** The size of a message's properties and content. */
    static int payloadBytes(ActiveMQMessage message) {
        ByteSequence properties = message.getMarshalledProperties();
        ByteSequence content = message.getContent();
        return (properties == null ? 0 : properties.length) + (content == null ? 0 : content.length);
    }

    Original toOriginal() {
        return new Original(FORMAT, bytes);
    }

    Bytes properties() {
        return properties;
    }

    Bytes content() {
        return content;
    }

    boolean isNumbered() {
        return (flags & NUMBERED) != 0;
    }

    /** A message with all that is kept here. It borrows the envelope's memory. */
    ActiveMQMessage open() {
        ActiveMQMessage message = switch (type) {
            case CommandTypes.ACTIVEMQ_BYTES_MESSAGE -> new ActiveMQBytesMessage();
            case CommandTypes.ACTIVEMQ_TEXT_MESSAGE -> new ActiveMQTextMessage();
            case CommandTypes.ACTIVEMQ_MAP_MESSAGE -> new ActiveMQMapMessage();
            case CommandTypes.ACTIVEMQ_STREAM_MESSAGE -> new ActiveMQStreamMessage();
            case CommandTypes.ACTIVEMQ_OBJECT_MESSAGE -> new ActiveMQObjectMessage();
            case CommandTypes.ACTIVEMQ_BLOB_MESSAGE -> new ActiveMQBlobMessage();
            default -> new ActiveMQMessage();
        };
        message.setCompressed((flags & COMPRESSED) != 0);
        message.setMarshalledProperties(Sequences.of(properties));
        message.setContent(Sequences.of(content));
        if (extras.length() > 0) {
            restore(message, PrimitiveReader.map(extras));
        }
        return message;
    }

    private static Bytes extrasOf(ActiveMQMessage sent) {
        Map<String, Object> extras = new LinkedHashMap<>();
        ActiveMQDestination replyTo = sent.getReplyTo();
        if (replyTo != null && replyTo.isComposite()) {
            extras.put(REPLY_TO, describe(replyTo));
        }
        if (sent.getOriginalDestination() != null) {
            // A name that is nothing but options could not be given back.
            if (sent.getOriginalDestination().getPhysicalName().isEmpty()) {
                throw Fault.badDestination("the original destination needs a name");
            }
            extras.put(ORIGINAL_DESTINATION, describe(sent.getOriginalDestination()));
        }
        if (sent.getUserID() != null) {
            extras.put(USER, sent.getUserID());
        }
        if (sent instanceof ActiveMQBlobMessage blob) {
            extras.put(BLOB_URL, blob.getRemoteBlobUrl());
            extras.put(BLOB_TYPE, blob.getMimeType());
        }
        return extras.isEmpty() ? Bytes.EMPTY : PrimitiveWriter.map(extras);
    }

    private static void restore(ActiveMQMessage message, Map<String, @Nullable Object> extras) {
        message.setReplyTo(destination(extras.get(REPLY_TO)));
        message.setOriginalDestination(destination(extras.get(ORIGINAL_DESTINATION)));
        message.setUserID((String) extras.get(USER));
        if (message instanceof ActiveMQBlobMessage blob) {
            blob.setRemoteBlobUrl((String) extras.get(BLOB_URL));
            blob.setMimeType((String) extras.get(BLOB_TYPE));
        }
    }

    private static List<Object> describe(ActiveMQDestination destination) {
        return List.of(destination.getDestinationType(), destination.getPhysicalName());
    }

    private static @Nullable ActiveMQDestination destination(@Nullable Object described) {
        if (!(described instanceof List<?> fields)) {
            return null;
        }
        ActiveMQDestination destination = ActiveMQDestination.createDestination("unnamed", (Byte) fields.get(0));
        // The factory would take a scheme at the start of the name for the kind of the whole.
        destination.setPhysicalName((String) fields.get(1));
        return destination;
    }

    private Bytes take(ByteBuffer in, int length) {
        Bytes taken = bytes.slice(in.position() - bytes.offset(), length);
        in.position(in.position() + length);
        return taken;
    }
}
