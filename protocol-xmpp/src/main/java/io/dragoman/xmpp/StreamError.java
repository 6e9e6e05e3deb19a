package io.dragoman.xmpp;

import io.dragoman.api.session.Refusal;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A fault that ends the stream (RFC 6120, section 4.9). Its message is shown to the client and logged. */
final class StreamError extends RuntimeException {
    private static final long serialVersionUID = 1;

    enum Condition {
        BAD_FORMAT,
        CONFLICT,
        CONNECTION_TIMEOUT,
        HOST_UNKNOWN,
        INVALID_NAMESPACE,
        NOT_AUTHORIZED,
        NOT_WELL_FORMED,
        POLICY_VIOLATION,
        RESOURCE_CONSTRAINT,
        RESTRICTED_XML,
        SEE_OTHER_HOST,
        SYSTEM_SHUTDOWN,
        UNDEFINED_CONDITION,
        UNSUPPORTED_ENCODING,
        UNSUPPORTED_STANZA_TYPE,
        UNSUPPORTED_VERSION;

        StreamError because(String cause) {
            return new StreamError(this, cause, null);
        }
    }

    private final Condition condition;
    private final @Nullable String otherHost;

    private StreamError(Condition condition, String cause, @Nullable String otherHost) {
        super(XmlText.excerpt(cause), null, false, false);
        this.condition = condition;
        this.otherHost = otherHost;
    }

    /** Over WebSocket a client could be sent only to a URL, which a refusal does not have. */
    static StreamError of(Refusal refusal, boolean overWebSocket) {
        if (refusal.alternative() != null && !overWebSocket) {
            return new StreamError(Condition.SEE_OTHER_HOST, refusal.description(), refusal.alternative());
        }
        Condition condition = switch (refusal.reason()) {
            case TAKEN_OVER, IN_USE -> Condition.CONFLICT;
            case SHUTTING_DOWN -> Condition.SYSTEM_SHUTDOWN;
            case NOT_AUTHENTICATED, NOT_ALLOWED -> Condition.NOT_AUTHORIZED;
            case LIMIT, TOO_SLOW -> Condition.RESOURCE_CONSTRAINT;
            default -> Condition.UNDEFINED_CONDITION;
        };
        return condition.because(refusal.description());
    }

    Element toElement() {
        String name = condition.name().toLowerCase(Locale.ROOT).replace('_', '-');
        Element defined = new Element(name, Namespaces.STREAM_ERRORS);
        return new Element("stream", "error", Namespaces.STREAMS)
                .add(otherHost == null ? defined : defined.addText(otherHost))
                .add(new Element("text", Namespaces.STREAM_ERRORS).addText(String.valueOf(getMessage())));
    }
}
