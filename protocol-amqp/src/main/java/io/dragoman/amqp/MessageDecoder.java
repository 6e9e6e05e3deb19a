package io.dragoman.amqp;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.Body;
import io.dragoman.api.message.Bytes;
import io.dragoman.api.message.Identifier;
import io.dragoman.api.message.Message;
import io.dragoman.api.message.Original;
import io.dragoman.api.message.Property;
import io.dragoman.api.message.Values;
import io.dragoman.api.protocol.ProtocolLimits;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.LongPredicate;
import org.apache.qpid.proton.codec.EncodingCodes;
import org.jspecify.annotations.Nullable;

/**
 * Turns the payload of a transfer into a neutral message. It takes the bytes over: they become the message's original,
 * and a body of data, binary or text is a slice of them.
 */
final class MessageDecoder {
    /** A slice keeps its whole array alive, so one that leaves out more than this is copied. */
    private static final int MAX_SLACK_BYTES = 128;

    /** What one value may take as an object in a list or map. */
    private static final int VALUE_BYTES = 80;

    private static final int UNCOUNTED_VALUES = 64;

    private final Sections sections;
    private final ProtocolLimits limits;
    private final LongPredicate heap;
    private final long now;
    private Address.Kind toKind = Address.Kind.QUEUE;
    private Address.Kind replyKind = Address.Kind.QUEUE;
    private long notBefore;
    private int groupSequence = GroupSequence.NONE;

    private MessageDecoder(Sections sections, long now, ProtocolLimits limits, LongPredicate heap) {
        this.sections = sections;
        this.limits = limits;
        this.heap = heap;
        this.now = now;
    }

    /**
     * Throws a {@link Fault} for a malformed message.
     *
     * @param target the link's address, or null for the anonymous relay, where each message names its own
     * @param heap says whether the message may take this many more bytes
     */
    static Message decode(
            Bytes payload, @Nullable Address target, long now, ProtocolLimits limits, LongPredicate heap) {
        long values = EncodingCheck.allValues(payload, limits.nesting());
        if (values > UNCOUNTED_VALUES) {
            reserve(heap, values * VALUE_BYTES);
        }
        Bytes kept = payload;
        Sections sections = new Sections(payload);
        int headerBytes = sections.range(Descriptor.HEADER, Descriptor.APPLICATION_PROPERTIES)
                .length();
        if (headerBytes > limits.headerBytes()) {
            throw Fault.limit("the sections before the body have " + headerBytes
                    + " bytes, and limits.max_header_size is " + limits.headerBytes());
        }
        if (sections.has(Descriptor.DELIVERY_ANNOTATIONS)
                || payload.array().length - payload.length() > MAX_SLACK_BYTES) {
            Bytes header = sections.range(Descriptor.HEADER, Descriptor.HEADER);
            Bytes rest = sections.range(Descriptor.MESSAGE_ANNOTATIONS, Descriptor.FOOTER);
            kept = new ValueWriter(header.length() + rest.length())
                    .encoded(header)
                    .encoded(rest)
                    .finish();
            sections = new Sections(kept);
        }
        return new MessageDecoder(sections, now, limits, heap)
                .read(target)
                .original(new Original(Sections.FORMAT, kept))
                .build();
    }

    private static void reserve(LongPredicate heap, long bytes) {
        if (!heap.test(bytes)) {
            throw Fault.limit("the broker lacks the memory to decode this message (limits.max_input_memory)");
        }
    }

    private Message.Builder read(@Nullable Address target) {
        readAnnotations();
        Message.Builder message = Message.to(target != null ? target : relayAddress());
        ValueReader header = sections.value(Descriptor.HEADER).list();
        message.persistent(header.flag());
        message.priority((int) (header.unsigned(Message.DEFAULT_PRIORITY) & 0xFF));
        long timeToLive = header.optionalUint();
        long expiresAt = sections.has(Descriptor.PROPERTIES) ? readProperties(message) : 0;
        if (timeToLive > 0) {
            expiresAt = expiresAt == 0 ? now + timeToLive : Math.min(expiresAt, now + timeToLive);
        }
        if (sections.has(Descriptor.APPLICATION_PROPERTIES) || groupSequence != GroupSequence.NONE) {
            message.properties(applicationProperties());
        }
        return message.expiresAt(expiresAt).notBefore(notBefore).body(body());
    }

    private void readAnnotations() {
        ValueReader entries = sections.value(Descriptor.MESSAGE_ANNOTATIONS).map();
        while (entries.hasNext()) {
            switch (entries.neutral() instanceof String key ? key : "") {
                case Sections.JMS_DESTINATION -> toKind = Addresses.kindOfJmsType(entries.neutral());
                case Sections.JMS_REPLY_TO -> replyKind = Addresses.kindOfJmsType(entries.neutral());
                case Sections.DELIVERY_TIME -> holdUntil(millis(Sections.DELIVERY_TIME, entries.neutral()));
                case Sections.DELIVERY_DELAY ->
                    holdUntil(now + Math.min(millis(Sections.DELIVERY_DELAY, entries.neutral()), Long.MAX_VALUE - now));
                default -> entries.skip();
            }
        }
    }

    private void holdUntil(long time) {
        if (time > now) {
            notBefore = Math.max(notBefore, time);
        }
    }

    private static long millis(String annotation, @Nullable Object value) {
        if (value instanceof Instant time) {
            return time.toEpochMilli();
        }
        if (value instanceof Number number) {
            return number.longValue();
        }
        throw Fault.invalidField(annotation + " must be a number or a timestamp");
    }

    private Address relayAddress() {
        ValueReader fields = sections.value(Descriptor.PROPERTIES).list();
        fields.skip(); // message-id
        fields.skip(); // user-id
        String to = fields.text();
        if (to == null) {
            throw Fault.invalidField("a message on a link without an address needs a \"to\"");
        }
        return Addresses.parse(to, toKind);
    }

    /** Returns the absolute expiry time, or 0. */
    private long readProperties(Message.Builder message) {
        ValueReader fields = sections.value(Descriptor.PROPERTIES).list();
        message.id(identifier(fields));
        fields.skip(); // user-id
        fields.skip(); // to
        message.subject(fields.text());
        String replyTo = fields.text();
        message.replyTo(replyTo == null || replyTo.isEmpty() ? null : Addresses.parse(replyTo, replyKind));
        message.correlation(identifier(fields));
        message.contentType(fields.text());
        fields.skip(); // content-encoding
        long expiresAt = fields.timestamp();
        message.createdAt(fields.timestamp());
        message.group(fields.text());
        groupSequence = GroupSequence.read(fields);
        return Math.max(expiresAt, 0);
    }

    /** The specification allows four types. Clients do send others, and those become their usual text. */
    private static @Nullable Identifier identifier(ValueReader fields) {
        byte code = fields.peek();
        if (code == EncodingCodes.ULONG || code == EncodingCodes.SMALLULONG || code == EncodingCodes.ULONG0) {
            return new Identifier(fields.unsigned(0));
        }
        Object value = fields.neutral();
        if (value == null) {
            return null;
        }
        return new Identifier(value instanceof Bytes || value instanceof UUID ? value : Values.text(value));
    }

    private List<Property> applicationProperties() {
        List<Property> properties = new ArrayList<>();
        ValueReader entries = sections.value(Descriptor.APPLICATION_PROPERTIES).map();
        while (entries.hasNext()) {
            if (!entries.atText()) {
                throw Fault.decoding("the name of an application property must be a string");
            }
            if (properties.size() == limits.headers()) {
                throw Fault.limit("a message has at most " + limits.headers() + " properties (limits.max_headers)");
            }
            properties.add(Property.typed(entries.content().text(), entries.neutral()));
        }
        if (groupSequence != GroupSequence.NONE
                && properties.stream().noneMatch(property -> property.name().equals(Property.GROUP_SEQUENCE))) {
            properties.add(Property.typed(Property.GROUP_SEQUENCE, groupSequence));
        }
        return properties;
    }

    private Body body() {
        Bytes encoded = sections.range(Descriptor.DATA, Descriptor.VALUE);
        Body body = switch (sections.bodyCode()) {
            case Descriptor.DATA -> data(encoded);
            case Descriptor.SEQUENCE -> sequence(encoded);
            case Descriptor.VALUE -> value(sections.value(Descriptor.VALUE), encoded.length());
            default -> Body.EMPTY;
        };
        if (body.structure() != null) {
            reserve(heap, body.mostContentBytes());
        }
        return body;
    }

    private Body data(Bytes encoded) {
        ValueReader body = new ValueReader(encoded);
        body.descriptor();
        Bytes first = body.binary();
        if (!body.hasNext()) {
            return Body.bytes(first);
        }
        reserve(heap, encoded.length());
        ValueWriter joined = new ValueWriter(encoded.length()).encoded(first);
        while (body.hasNext()) {
            body.descriptor();
            joined.encoded(body.binary());
        }
        Bytes content = joined.finish();
        return Body.bytes(content.length() < encoded.length() / 8 * 7 ? Bytes.wrap(content.toArray()) : content);
    }

    private Body sequence(Bytes encoded) {
        reserve(heap, (long) Character.BYTES * encoded.length());
        ValueReader body = new ValueReader(encoded);
        List<@Nullable Object> joined = new ArrayList<>();
        while (body.hasNext()) {
            body.descriptor();
            joined.addAll(NeutralValues.list(body.list()));
        }
        return Body.list(joined);
    }

    @SuppressWarnings("unchecked") // The keys of a neutral map are strings.
    private Body value(ValueReader body, int encodedBytes) {
        if (body.atText()) {
            return Body.text(body.content());
        }
        if (body.peek() != EncodingCodes.VBIN8 && body.peek() != EncodingCodes.VBIN32) {
            reserve(heap, (long) Character.BYTES * encodedBytes);
        }
        Object value = body.neutral();
        if (value instanceof Bytes binary) {
            return Body.bytes(binary);
        } else if (value instanceof Map<?, ?> map) {
            return Body.map((Map<String, @Nullable Object>) map);
        } else if (value instanceof List<?> list) {
            return Body.list(list);
        }
        return value == null ? Body.EMPTY : Body.text(Values.text(value));
    }
}
