package io.dragoman.openwire;

import io.dragoman.api.protocol.ProtocolViolation;
import io.dragoman.api.session.Refusal;
import java.util.function.Function;
import javax.jms.InvalidDestinationException;
import javax.jms.JMSException;
import javax.jms.JMSSecurityException;
import javax.jms.MessageFormatException;
import javax.jms.ResourceAllocationException;
import javax.jms.TransactionRolledBackException;
import javax.transaction.xa.XAException;
import org.jspecify.annotations.Nullable;

/** Why one command was not carried out. It costs that command alone, and the client sees it as a JMS exception. */
final class Fault extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** A description may quote the client, and a string on the wire has less than 32 KB. */
    private static final int MAX_DESCRIPTION_LENGTH = 2000;

    private final transient Function<String, Exception> kind;
    private final String description;

    Fault(Function<String, Exception> kind, String description) {
        super(description, null, false, false);
        this.kind = kind;
        this.description = shorten(description);
    }

    static Fault of(Refusal refusal) {
        Function<String, Exception> kind = switch (refusal.reason()) {
            case NOT_FOUND, DELETED -> InvalidDestinationException::new;
            case NOT_AUTHENTICATED, NOT_ALLOWED -> JMSSecurityException::new;
            case LIMIT -> ResourceAllocationException::new;
            default -> JMSException::new;
        };
        return new Fault(kind, refusal.description());
    }

    static Fault badDestination(String description) {
        return new Fault(InvalidDestinationException::new, description);
    }

    static Fault badMessage(String description) {
        return new Fault(MessageFormatException::new, description);
    }

    static Fault limit(String description) {
        return new Fault(ResourceAllocationException::new, description);
    }

    static Fault rolledBack(String description) {
        return new Fault(TransactionRolledBackException::new, description);
    }

    /** Only an exception's class and message travel, so the client looks for the code at the end of the message. */
    static Fault xa(int errorCode, String description) {
        return new Fault(text -> new XAException(text + ", xaErrorCode:" + errorCode), description);
    }

    static String shorten(String text) {
        return text.length() <= MAX_DESCRIPTION_LENGTH ? text : text.substring(0, MAX_DESCRIPTION_LENGTH) + "...";
    }

    /** A field that a command makes no sense without. Its absence costs the connection. */
    static <T> T required(@Nullable T field, String name) {
        if (field == null) {
            throw new ProtocolViolation("a command has no " + name);
        }
        return field;
    }

    String description() {
        return description;
    }

    Exception toException() {
        return kind.apply(description);
    }
}
