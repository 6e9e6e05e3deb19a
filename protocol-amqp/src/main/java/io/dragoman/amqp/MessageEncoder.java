package io.dragoman.amqp;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.Body;
import io.dragoman.api.message.Bytes;
import io.dragoman.api.message.Dialect;
import io.dragoman.api.message.Identifier;
import io.dragoman.api.message.Loss;
import io.dragoman.api.message.Message;
import io.dragoman.api.message.Original;
import io.dragoman.api.message.Property;
import io.dragoman.api.message.Values;
import io.dragoman.api.session.Delivery;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.qpid.proton.codec.EncodingCodes;
import org.jspecify.annotations.Nullable;

/** Encodes a message for one delivery: a fresh header, and then the sender's own bytes or a translation. */
final class MessageEncoder {
    static final Dialect DIALECT = new Dialect(
            "AMQP",
            List.of(
                    Loss.REPEATED_PROPERTIES.unlessOriginal(Sections.FORMAT),
                    Loss.ofProperties("list and map property types", property -> isNested(property.value()))
                            .unlessOriginal(Sections.FORMAT)));

    private static final int HEADER_BYTES = 32;
    private static final int TRANSLATION_BYTES = 320;
    private static final long MAX_UINT = 0xFFFF_FFFFL;

    /** JMS wants an id to start with {@code ID:}. */
    private static final String ID_PREFIX = "ID:dragoman:";

    private static final Bytes MESSAGE_TYPE_KEY = key(Sections.JMS_MESSAGE_TYPE);
    private static final Bytes DESTINATION_KEY = key(Sections.JMS_DESTINATION);
    private static final Bytes REPLY_TO_KEY = key(Sections.JMS_REPLY_TO);
    private static final Bytes DELIVERY_TIME_KEY = key(Sections.DELIVERY_TIME);

    private MessageEncoder() {}

    /** For a bridge, whose messages have ids, and whose attempts are nothing to the far side's consumers. */
    static Payload encode(Message message, long now) {
        return encode(message, 0, false, 0, now);
    }

    static Payload encode(Message message, Delivery delivery, long now) {
        return encode(message, delivery.messageNumber(), delivery.firstTime(), delivery.failures(), now);
    }

    private static Payload encode(Message message, long number, boolean firstTime, int failures, long now) {
        Original original = message.original();
        if (original == null || !original.format().equals(Sections.FORMAT)) {
            ValueWriter out = new ValueWriter(TRANSLATION_BYTES);
            writeHeader(out, message, message.priority(), firstTime, failures, now);
            writeAnnotations(out, message);
            int sequence = GroupSequence.of(message);
            writeProperties(out, message, number, sequence);
            writeApplicationProperties(
                    out,
                    sequence == GroupSequence.NONE ? message.properties() : GroupSequence.otherProperties(message),
                    Map.of());
            Bytes tail = writeBody(out, message.body());
            return new Payload(out.finish(), tail);
        }
        Bytes rest = original.bytes();
        int priority = message.priority();
        ValueReader reader = new ValueReader(rest);
        if (reader.hasNext() && reader.descriptor() == Descriptor.HEADER) {
            ValueReader header = reader.list();
            header.skip(); // durable
            // The sender's priority may be above the broker's range.
            priority = (int) header.unsigned(priority);
            int headerLength = reader.position() - rest.offset();
            rest = rest.slice(headerLength, rest.length() - headerLength);
        }
        ValueWriter out = new ValueWriter(message.amended() ? TRANSLATION_BYTES : HEADER_BYTES);
        writeHeader(out, message, priority, firstTime, failures, now);
        Bytes tail = message.amended() ? Amendment.write(out, message, new Sections(rest)) : rest;
        return new Payload(out.finish(), tail);
    }

    /**
     * Of properties with one name the first is written, since a map's keys differ.
     *
     * @param sent the sender's own encodings by name, each used if it still stands for the property's value
     */
    static void writeApplicationProperties(ValueWriter out, List<Property> properties, Map<String, Bytes> sent) {
        if (properties.isEmpty()) {
            return;
        }
        int map = out.descriptor(Descriptor.APPLICATION_PROPERTIES).openMap();
        Set<String> names = new HashSet<>();
        for (Property property : properties) {
            if (!names.add(property.name())) {
                continue;
            }
            out.string(property.name());
            Object value = property.value();
            Bytes encoded = sent.get(property.name());
            if (encoded != null && Objects.equals(new ValueReader(encoded).neutral(), value)) {
                out.encoded(encoded);
            } else {
                out.neutral(isNested(value) ? Values.json(value) : value);
            }
        }
        out.close(map, 2 * names.size());
    }

    /** AMQP allows no list or map as a property. */
    private static boolean isNested(@Nullable Object value) {
        return value instanceof List || value instanceof Map;
    }

    private static void writeHeader(
            ValueWriter out, Message message, int priority, boolean firstTime, int failures, long now) {
        int list = out.descriptor(Descriptor.HEADER).openList();
        out.flag(message.persistent()).ubyte(priority);
        if (message.expiresAt() == 0 || message.expiresAt() - now > MAX_UINT) {
            out.nothing();
        } else {
            // Clients take 0 for never.
            out.uint((int) Math.max(message.expiresAt() - now, 1));
        }
        out.flag(firstTime).uint(failures).close(list, 5);
    }

    private static void writeAnnotations(ValueWriter out, Message message) {
        int map = out.descriptor(Descriptor.MESSAGE_ANNOTATIONS).openMap();
        int count = 4;
        out.encoded(MESSAGE_TYPE_KEY).neutral(jmsMessageType(message.body().kind()));
        out.encoded(DESTINATION_KEY).neutral(Addresses.jmsType(message.address()));
        Address replyTo = message.replyTo();
        if (replyTo != null) {
            out.encoded(REPLY_TO_KEY).neutral(Addresses.jmsType(replyTo));
            count += 2;
        }
        if (message.notBefore() != 0) {
            out.encoded(DELIVERY_TIME_KEY).neutral(message.notBefore());
            count += 2;
        }
        out.close(map, count);
    }

    private static byte jmsMessageType(Body.Kind kind) {
        return switch (kind) {
            case MAP -> 2;
            case BYTES -> 3;
            case LIST -> 4;
            case TEXT -> 5;
        };
    }

    private static void writeProperties(ValueWriter out, Message message, long messageNumber, int groupSequence) {
        int list = out.descriptor(Descriptor.PROPERTIES).openList();
        Identifier id = message.id();
        writeIdentifier(out, id != null ? id : new Identifier(ID_PREFIX + messageNumber));
        out.nothing(); // user-id
        out.string(message.address().toString()).string(message.subject());
        Address replyTo = message.replyTo();
        out.string(replyTo == null ? null : replyTo.toString());
        writeIdentifier(out, message.correlation());
        out.symbol(message.contentType());
        out.nothing(); // content-encoding
        out.timestamp(message.expiresAt()).timestamp(message.createdAt());
        out.string(message.group());
        if (groupSequence == GroupSequence.NONE) {
            out.close(list, 11);
        } else {
            out.uint(groupSequence).close(list, 12);
        }
    }

    private static void writeIdentifier(ValueWriter out, @Nullable Identifier id) {
        if (id != null && id.value() instanceof Long number) {
            out.ulong(number);
        } else {
            out.neutral(id == null ? null : id.value());
        }
    }

    /** Returns the bytes that are to follow what it wrote. */
    private static Bytes writeBody(ValueWriter out, Body body) {
        switch (body.kind()) {
            case BYTES ->
                out.descriptor(Descriptor.DATA)
                        .sizeOf(EncodingCodes.VBIN8, body.content().length());
            case TEXT ->
                out.descriptor(Descriptor.VALUE)
                        .sizeOf(EncodingCodes.STR8, body.content().length());
            case MAP, LIST -> out.descriptor(Descriptor.VALUE).neutral(body.structure());
        }
        return body.structure() == null ? body.content() : Bytes.EMPTY;
    }

    private static Bytes key(String name) {
        return new ValueWriter(name.length() + 2).symbol(name).finish();
    }
}
