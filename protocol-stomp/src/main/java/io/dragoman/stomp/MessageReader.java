package io.dragoman.stomp;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.Body;
import io.dragoman.api.message.Bytes;
import io.dragoman.api.message.Identifier;
import io.dragoman.api.message.Message;
import io.dragoman.api.message.Property;
import io.dragoman.api.protocol.Connection;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Makes a message of a SEND frame. Confined to the connection's thread. */
final class MessageReader {
    static final String TEXT = "text";
    static final String BYTES = "bytes";

    private final Destinations destinations;
    private final Connection clock;

    MessageReader(Destinations destinations, Connection clock) {
        this.destinations = destinations;
        this.clock = clock;
    }

    /** Borrows the frame and takes over the content. */
    Message read(Frame frame, Address address, Bytes content) {
        String contentType = frame.text(Header.CONTENT_TYPE);
        Body body = body(frame, content, contentType);
        long timestamp = frame.has(Header.TIMESTAMP) ? Math.max(frame.digits(Header.TIMESTAMP), 0) : clock.now();
        Message.Builder message = Message.to(address)
                .body(body)
                .contentType(contentType)
                .properties(properties(frame, timestamp != 0))
                .persistent(frame.flag(Header.PERSISTENT))
                .priority(frame.integer(Header.PRIORITY, Integer.MIN_VALUE, Message.DEFAULT_PRIORITY))
                .expiresAt(frame.number(Header.EXPIRES, 0, 0))
                .notBefore(notBefore(frame))
                .createdAt(timestamp)
                .subject(frame.text(Header.TYPE))
                .group(frame.text(Header.GROUP));
        String replyTo = frame.text(Header.REPLY_TO);
        String unusualReplyTo = null;
        if (replyTo != null && !replyTo.isEmpty()) {
            message.replyTo(destinations.address(replyTo));
            unusualReplyTo = Destinations.isUnusualSpelling(replyTo) ? replyTo : null;
        }
        String correlation = frame.text(Header.CORRELATION_ID);
        if (correlation != null) {
            message.correlation(Identifier.fromText(correlation));
        }
        boolean statedLength = body.kind() == Body.Kind.TEXT && frame.has(Header.CONTENT_LENGTH);
        AsSent asSent = new AsSent(statedLength, frame.has(Header.BODY_KIND), unusualReplyTo);
        return message.original(asSent.toOriginal()).build();
    }

    private static Body body(Frame frame, Bytes content, @Nullable String contentType) {
        String kind = frame.text(Header.BODY_KIND);
        if (kind == null) {
            return frame.has(Header.CONTENT_LENGTH) ? Body.ofType(content, contentType) : Body.text(content);
        }
        if (kind.equalsIgnoreCase(TEXT)) {
            return Body.text(content);
        }
        if (kind.equalsIgnoreCase(BYTES)) {
            return Body.bytes(content);
        }
        throw frame.mistaken(Header.BODY_KIND, TEXT + " or " + BYTES);
    }

    /** Applications have their own uses for a header called timestamp, so one that is no time is a property. */
    private static List<Property> properties(Frame frame, boolean timestampIsField) {
        List<Property> properties = null;
        for (int i = 0; i < frame.headerCount(); i++) {
            Header header = frame.headerAt(i);
            if (header == null
                    || header.role() == Header.Role.PROPERTY
                    || (header == Header.TIMESTAMP && !timestampIsField)) {
                properties = properties == null ? new ArrayList<>() : properties;
                properties.add(Property.untyped(frame.nameAt(i), frame.valueAt(i)));
            }
        }
        return properties == null ? List.of() : properties;
    }

    private long notBefore(Frame frame) {
        if (frame.has(Header.SCHEDULED_CRON) || frame.number(Header.SCHEDULED_REPEAT, Long.MIN_VALUE, 0) != 0) {
            throw new Fault("a message can be delayed but not repeated, so " + Header.SCHEDULED_CRON + " and "
                    + Header.SCHEDULED_REPEAT + " are not supported");
        }
        long delayMillis = frame.number(Header.SCHEDULED_DELAY, 0, 0);
        if (delayMillis == 0) {
            return 0;
        }
        long now = clock.now();
        return now + Math.min(delayMillis, Long.MAX_VALUE - now);
    }
}
