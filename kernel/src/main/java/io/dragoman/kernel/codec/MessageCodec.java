package io.dragoman.kernel.codec;

import static java.util.Objects.requireNonNull;

import io.dragoman.api.message.Body;
import io.dragoman.api.message.Bytes;
import io.dragoman.api.message.Identifier;
import io.dragoman.api.message.Message;
import io.dragoman.api.message.Original;
import io.dragoman.api.message.Property;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Writes the variants of one message, which are what routes made of it: one payload, then an envelope for each.
 *
 * <pre>
 * payload   original? (format, bytes); then the body as own bytes, a range of the original, or a map or list
 * envelope  flags, address, assurance, priority, the fields that the flags name, properties
 * </pre>
 */
public final class MessageCodec {
    private static final int OWN_BYTES = 0;
    private static final int RANGE_OF_ORIGINAL = 1;
    private static final int STRUCTURE = 2;

    private static final int TEXT = 1;
    private static final int AMENDED = 1 << 1;
    private static final int RETAIN = 1 << 2;
    private static final int TIMES = 1 << 3;
    private static final int IDENTIFIERS = 1 << 4;
    private static final int REPLY_TO = 1 << 5;
    private static final int LABELS = 1 << 6;

    private MessageCodec() {}

    /** Whether two messages have the very same original and the very same content in their bodies. */
    @SuppressWarnings("ReferenceEquality") // Comparing the bytes would cost as much as writing them again.
    public static boolean sharePayload(Message one, Message other) {
        Object structure = one.body().structure();
        return one.original() == other.original()
                && structure == other.body().structure()
                && (structure != null || one.body().content() == other.body().content());
    }

    /** The variants must {@link #sharePayload share their payload}. */
    public static void write(ByteWriter out, List<Message> variants) {
        writePayload(out, variants.get(0));
        out.putNumber(variants.size());
        for (int i = 0; i < variants.size(); i++) {
            writeEnvelope(out, variants.get(i));
        }
    }

    /** The messages share the reader's array. */
    public static List<Message> read(ByteReader in) {
        Original original = in.getBoolean() ? new Original(in.getText(), in.getBytes()) : null;
        Body body = readBody(in, original);
        int count = in.getInt();
        List<Message> variants = new ArrayList<>(Math.min(count, in.remaining()));
        for (int i = 0; i < count; i++) {
            variants.add(readEnvelope(in, body).original(original).build());
        }
        return variants;
    }

    private static void writePayload(ByteWriter out, Message message) {
        Original original = message.original();
        out.putBoolean(original != null);
        if (original != null) {
            out.putText(original.format()).putBytes(original.bytes());
        }
        Body body = message.body();
        if (body.structure() != null) {
            ValueCodec.write(out.putByte(STRUCTURE), body.structure());
        } else if (original != null && body.content().isSliceOf(original.bytes())) {
            int start = body.content().offset() - original.bytes().offset();
            out.putByte(RANGE_OF_ORIGINAL)
                    .putNumber(start)
                    .putNumber(body.content().length());
        } else {
            out.putByte(OWN_BYTES).putBytes(body.content());
        }
    }

    @SuppressWarnings("unchecked") // ValueCodec reads only maps whose keys are strings.
    private static Body readBody(ByteReader in, @Nullable Original original) {
        int form = in.getByte();
        if (form == STRUCTURE) {
            Object structure = requireNonNull(ValueCodec.read(in));
            return structure instanceof List<?> list ? Body.list(list) : Body.map((Map<String, ?>) structure);
        }
        Bytes content = form == OWN_BYTES
                ? in.getBytes()
                : requireNonNull(original).bytes().slice(in.getInt(), in.getInt());
        return Body.bytes(content);
    }

    private static void writeEnvelope(ByteWriter out, Message message) {
        int flags = flagsOf(message);
        NameCodec.writeAddress(out.putNumber(flags), message.address());
        NameCodec.writeAssurance(out, message.assurance());
        out.putByte(message.priority());
        if ((flags & TIMES) != 0) {
            out.putNumber(message.expiresAt()).putNumber(message.notBefore()).putNumber(message.createdAt());
        }
        if ((flags & IDENTIFIERS) != 0) {
            writeIdentifier(out, message.id());
            writeIdentifier(out, message.correlation());
        }
        if ((flags & REPLY_TO) != 0) {
            NameCodec.writeAddress(out, requireNonNull(message.replyTo()));
        }
        if ((flags & LABELS) != 0) {
            out.putOptionalText(message.contentType());
            out.putOptionalText(message.subject());
            out.putOptionalText(message.group());
        }
        List<Property> properties = message.properties();
        out.putNumber(properties.size());
        for (int i = 0; i < properties.size(); i++) {
            Property property = properties.get(i);
            ValueCodec.write(out.putText(property.name()), property.value());
            out.putBoolean(property.untyped());
        }
    }

    private static int flagsOf(Message message) {
        boolean times = (message.expiresAt() | message.notBefore() | message.createdAt()) != 0;
        boolean labels = message.contentType() != null || message.subject() != null || message.group() != null;
        return (message.body().kind() == Body.Kind.TEXT ? TEXT : 0)
                | (message.amended() ? AMENDED : 0)
                | (message.retain() ? RETAIN : 0)
                | (times ? TIMES : 0)
                | (message.id() != null || message.correlation() != null ? IDENTIFIERS : 0)
                | (message.replyTo() != null ? REPLY_TO : 0)
                | (labels ? LABELS : 0);
    }

    private static Message.Builder readEnvelope(ByteReader in, Body body) {
        int flags = in.getInt();
        Message.Builder message = Message.to(NameCodec.readAddress(in))
                .assurance(NameCodec.readAssurance(in))
                .priority(in.getByte())
                .body((flags & TEXT) != 0 ? Body.text(body.content()) : body)
                .amended((flags & AMENDED) != 0)
                .retain((flags & RETAIN) != 0);
        if ((flags & TIMES) != 0) {
            message.expiresAt(in.getNumber()).notBefore(in.getNumber()).createdAt(in.getNumber());
        }
        if ((flags & IDENTIFIERS) != 0) {
            message.id(readIdentifier(in)).correlation(readIdentifier(in));
        }
        if ((flags & REPLY_TO) != 0) {
            message.replyTo(NameCodec.readAddress(in));
        }
        if ((flags & LABELS) != 0) {
            message.contentType(in.getOptionalText())
                    .subject(in.getOptionalText())
                    .group(in.getOptionalText());
        }
        List<Property> properties = new ArrayList<>();
        for (int left = in.getInt(); left > 0; left--) {
            properties.add(new Property(in.getText(), ValueCodec.read(in), in.getBoolean()));
        }
        return message.properties(properties);
    }

    private static void writeIdentifier(ByteWriter out, @Nullable Identifier identifier) {
        ValueCodec.write(out, identifier == null ? null : identifier.value());
    }

    private static @Nullable Identifier readIdentifier(ByteReader in) {
        Object value = ValueCodec.read(in);
        return value == null ? null : new Identifier(value);
    }
}
