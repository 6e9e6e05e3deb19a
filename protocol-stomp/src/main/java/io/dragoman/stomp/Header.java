package io.dragoman.stomp;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.dragoman.api.message.Bytes;
import io.dragoman.api.message.Property;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The headers that mean something to the broker. There are at most 64, so that a long can hold a set of them. */
enum Header {
    DESTINATION("destination", Role.FRAME),
    CONTENT_LENGTH("content-length", Role.FRAME),
    BODY_KIND("amq-msg-type", Role.FRAME),
    RECEIPT("receipt", Role.FRAME),
    TRANSACTION("transaction", Role.FRAME),
    MESSAGE_ID("message-id", Role.FRAME),
    SUBSCRIPTION("subscription", Role.FRAME),
    ACK("ack", Role.FRAME),
    REDELIVERED("redelivered", Role.FRAME),
    OPENS_GROUP("JMSXGroupFirstForConsumer", Role.FRAME),

    PERSISTENT("persistent", Role.FIELD),
    PRIORITY("priority", Role.FIELD),
    EXPIRES("expires", Role.FIELD),
    TIMESTAMP("timestamp", Role.FIELD),
    CONTENT_TYPE("content-type", Role.FIELD),
    REPLY_TO("reply-to", Role.FIELD),
    CORRELATION_ID("correlation-id", Role.FIELD),
    TYPE("type", Role.FIELD),
    GROUP(Property.GROUP, Role.FIELD),

    SCHEDULED_DELAY("AMQ_SCHEDULED_DELAY"),
    SCHEDULED_REPEAT("AMQ_SCHEDULED_REPEAT"),
    SCHEDULED_CRON("AMQ_SCHEDULED_CRON"),

    ACCEPT_VERSION("accept-version"),
    LOGIN("login"),
    PASSCODE("passcode"),
    CLIENT_ID("client-id"),
    HEART_BEAT("heart-beat"),
    VERSION("version"),
    SERVER("server"),
    SESSION("session"),
    RECEIPT_ID("receipt-id"),
    MESSAGE("message"),

    ID("id"),
    SELECTOR("selector"),
    BROWSER("browser"),
    PREFETCH("activemq.prefetchSize"),
    EXCLUSIVE("activemq.exclusive"),
    NO_LOCAL("activemq.noLocal"),
    RETROACTIVE("activemq.retroactive"),
    CONSUMER_PRIORITY("activemq.priority"),
    PENDING_LIMIT("activemq.maximumPendingMessageLimit"),
    ACTIVEMQ_DURABLE_NAME("activemq.subscriptionName"),
    ARTEMIS_DURABLE_NAME("durable-subscription-name"),
    SUBSCRIPTION_NAME("subscription-name"),
    DURABLE("durable"),
    SHARED("shared");

    /** What a header is in a SEND or MESSAGE frame. */
    enum Role {
        /** It concerns that frame alone, so it never becomes a property and no property may pose as it. */
        FRAME,
        /** It stands for a field of the message. */
        FIELD,
        /** It is a property like any other. */
        PROPERTY
    }

    static final Vocabulary<Header> ALL = new Vocabulary<>(values(), Header::toString);

    private static final Map<String, Header> BY_NAME =
            Arrays.stream(values()).collect(Collectors.toMap(Header::toString, header -> header));

    private final String spelling;
    private final Role role;

    @SuppressWarnings("ImmutableEnumChecker") // Nobody writes to the array behind a Bytes.
    private final Bytes lineStart;

    Header(String spelling) {
        this(spelling, Role.PROPERTY);
    }

    Header(String spelling, Role role) {
        this.spelling = spelling;
        this.role = role;
        this.lineStart = Bytes.wrap(("\n" + spelling + ":").getBytes(US_ASCII));
    }

    static @Nullable Header named(String name) {
        return BY_NAME.get(name);
    }

    Role role() {
        return role;
    }

    /** The end of the line before, the name and the colon. */
    Bytes lineStart() {
        return lineStart;
    }

    /** This header in a set that is held in a long. */
    @SuppressWarnings("EnumOrdinal") // Such sets are neither stored nor sent.
    long bit() {
        return 1L << ordinal();
    }

    @Override
    public String toString() {
        return spelling;
    }
}
