package io.dragoman.openwire;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.dragoman.api.message.Body;
import io.dragoman.api.message.Bytes;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.zip.DataFormatException;
import java.util.zip.Inflater;
import org.apache.activemq.command.ActiveMQBlobMessage;
import org.apache.activemq.command.ActiveMQBytesMessage;
import org.apache.activemq.command.ActiveMQMapMessage;
import org.apache.activemq.command.ActiveMQMessage;
import org.apache.activemq.command.ActiveMQStreamMessage;
import org.apache.activemq.command.ActiveMQTextMessage;
import org.apache.activemq.command.CommandTypes;

/** Converts between a message's content, as each type of message encodes it, and a neutral body. */
final class Bodies {
    private static final int FIRST_INFLATION_BYTES = 4096;

    /** Java's own form of UTF-8 becomes characters, a string and bytes again. */
    private static final long RECODING_BYTES_PER_BYTE = 5;

    private Bodies() {}

    /** Reads the content of a message. The body is a slice of it where it can be, and an object stays serialised. */
    static Body read(ActiveMQMessage sent, Bytes content, Allowance allowance) {
        if (sent instanceof ActiveMQBlobMessage blob) {
            return Body.text(requireNonNullElse(blob.getRemoteBlobUrl(), ""));
        }
        Bytes plain = sent.isCompressed() && content.length() > 0 ? expand(sent, content, allowance) : content;
        Body body = switch (sent.getDataStructureType()) {
            case CommandTypes.ACTIVEMQ_TEXT_MESSAGE -> text(plain, allowance);
            case CommandTypes.ACTIVEMQ_MAP_MESSAGE -> Body.map(PrimitiveReader.map(plain, allowance));
            case CommandTypes.ACTIVEMQ_STREAM_MESSAGE -> Body.list(PrimitiveReader.stream(plain, allowance));
            default -> Body.bytes(plain);
        };
        if (body.structure() != null) {
            allowance.reserve(body.mostContentBytes());
        }
        return body;
    }

    /** A message of the type that suits this body, holding it. */
    static ActiveMQMessage write(Body body) {
        return switch (body.kind()) {
            case BYTES -> holding(new ActiveMQBytesMessage(), body.content());
            case TEXT -> holding(new ActiveMQTextMessage(), withLength(JavaText.fromUtf8(body.content())));
            case MAP ->
                holding(new ActiveMQMapMessage(), PrimitiveWriter.map((Map<?, ?>) requireNonNull(body.structure())));
            case LIST ->
                holding(new ActiveMQStreamMessage(), PrimitiveWriter.stream((List<?>)
                        requireNonNull(body.structure())));
        };
    }

    private static ActiveMQMessage holding(ActiveMQMessage message, Bytes content) {
        message.setContent(Sequences.of(content));
        return message;
    }

    private static Body text(Bytes content, Allowance allowance) {
        if (content.length() == 0) {
            return Body.text(Bytes.EMPTY);
        }
        Bytes rest = afterLength(content);
        int length = statedLength(content);
        if (length > rest.length()) {
            throw Fault.badMessage("a text of " + length + " bytes runs past the end of its message");
        }
        Body body = Body.text(rest.slice(0, length));
        if (body.kind() == Body.Kind.TEXT) {
            return body;
        }
        allowance.reserve(RECODING_BYTES_PER_BYTE * length);
        String modified = JavaText.decode(body.content());
        return modified == null ? body : Body.text(modified);
    }

    private static int statedLength(Bytes content) {
        return Math.max(ByteBuffer.wrap(content.array()).getInt(content.offset()), 0);
    }

    private static Bytes afterLength(Bytes content) {
        if (content.length() < Integer.BYTES) {
            throw Fault.badMessage("the content is too short to hold its own length");
        }
        return content.slice(Integer.BYTES, content.length() - Integer.BYTES);
    }

    private static Bytes withLength(Bytes text) {
        return Bytes.wrap(ByteBuffer.allocate(Integer.BYTES + text.length())
                .putInt(text.length())
                .put(text.array(), text.offset(), text.length())
                .array());
    }

    private static Bytes expand(ActiveMQMessage sent, Bytes content, Allowance allowance) {
        int maxBytes = allowance.maxInflatedBytes();
        int wantedBytes = maxBytes + 1;
        Bytes deflated = content;
        if (sent instanceof ActiveMQBytesMessage) {
            // This type alone states its length, and the Java client compresses the unused end of its buffer too.
            deflated = afterLength(content);
            wantedBytes = Math.min(statedLength(content), wantedBytes);
        }
        Bytes plain = inflate(deflated, wantedBytes, allowance);
        if (plain.length() > maxBytes) {
            throw Fault.limit("the compressed content inflates to more than " + maxBytes + " bytes");
        }
        if (sent instanceof ActiveMQBytesMessage && plain.length() < wantedBytes) {
            throw Fault.badMessage("the compressed content is shorter than it says");
        }
        return plain;
    }

    /** Stops at this many bytes. Memory grows with what really comes out, and never by a sender's claim. */
    private static Bytes inflate(Bytes deflated, int wantedBytes, Allowance allowance) {
        Inflater inflater = new Inflater();
        try {
            inflater.setInput(deflated.array(), deflated.offset(), deflated.length());
            byte[] plain = new byte[0];
            int length = 0;
            while (!inflater.finished() && length < wantedBytes) {
                if (length == plain.length) {
                    int capacity = (int) Math.min(Math.max(2L * length, FIRST_INFLATION_BYTES), wantedBytes);
                    allowance.reserve(capacity); // The old array's share covers the last copy.
                    plain = Arrays.copyOf(plain, capacity);
                }
                int more = inflater.inflate(plain, length, plain.length - length);
                if (more == 0 && !inflater.finished()) {
                    throw Fault.badMessage("the compressed content is cut short");
                }
                length += more;
            }
            return Bytes.wrap(length == plain.length ? plain : Arrays.copyOf(plain, length));
        } catch (DataFormatException malformed) {
            throw Fault.badMessage("the compressed content is malformed: " + malformed.getMessage());
        } finally {
            inflater.end();
        }
    }
}
