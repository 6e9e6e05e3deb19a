package io.dragoman.amqp;

import io.dragoman.api.message.Bytes;
import io.dragoman.api.session.Refusal;
import org.apache.qpid.proton.amqp.Symbol;
import org.apache.qpid.proton.amqp.transport.AmqpError;
import org.apache.qpid.proton.amqp.transport.ConnectionError;
import org.apache.qpid.proton.amqp.transport.ErrorCondition;
import org.jspecify.annotations.Nullable;

/**
 * An AMQP error. One that is thrown while a frame is handled closes the connection, unless a link or a delivery that it
 * concerns catches it first. It has no stack trace: the fault is not in this program.
 */
final class Fault extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final transient Symbol condition;

    Fault(Symbol condition, String description) {
        super(description, null, false, false);
        this.condition = condition;
    }

    static Fault decoding(String description) {
        return new Fault(AmqpError.DECODE_ERROR, description);
    }

    static Fault framing(String description) {
        return new Fault(ConnectionError.FRAMING_ERROR, description);
    }

    static Fault invalidField(String description) {
        return new Fault(AmqpError.INVALID_FIELD, description);
    }

    static Fault illegalState(String description) {
        return new Fault(AmqpError.ILLEGAL_STATE, description);
    }

    static Fault limit(String description) {
        return new Fault(AmqpError.RESOURCE_LIMIT_EXCEEDED, description);
    }

    /** The broker's refusal in AMQP's terms; null if there was none. */
    static @Nullable Fault ifAny(@Nullable Refusal refusal) {
        return refusal == null ? null : of(refusal);
    }

    static Fault of(Refusal refusal) {
        Symbol condition = switch (refusal.reason()) {
            case INVALID -> AmqpError.INVALID_FIELD;
            case UNSUPPORTED -> AmqpError.NOT_IMPLEMENTED;
            case NOT_FOUND -> AmqpError.NOT_FOUND;
            case IN_USE -> AmqpError.RESOURCE_LOCKED;
            case NOT_AUTHENTICATED, NOT_ALLOWED -> AmqpError.UNAUTHORIZED_ACCESS;
            case LIMIT, TOO_SLOW -> AmqpError.RESOURCE_LIMIT_EXCEEDED;
            case DELETED -> AmqpError.RESOURCE_DELETED;
            case TAKEN_OVER, SHUTTING_DOWN -> ConnectionError.CONNECTION_FORCED;
            default -> AmqpError.INTERNAL_ERROR;
        };
        return new Fault(condition, refusal.description());
    }

    Symbol condition() {
        return condition;
    }

    String description() {
        return String.valueOf(getMessage());
    }

    /** The error as it is sent, its description cut so that the frame around it stays within the given size. */
    ErrorCondition toError(int maxFrameBytes) {
        // The rest of any frame with an error is under 200 bytes, and a char takes at most 3.
        int room = Math.min((maxFrameBytes - 200) / 3, 1000);
        String text = description().substring(0, Math.min(description().length(), room));
        // Going through UTF-8 replaces half a surrogate pair, which the encoder would refuse.
        return new ErrorCondition(condition, Bytes.utf8(text).text());
    }
}
