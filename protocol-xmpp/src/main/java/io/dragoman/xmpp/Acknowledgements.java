package io.dragoman.xmpp;

import static io.dragoman.xmpp.StreamError.Condition.BAD_FORMAT;
import static io.dragoman.xmpp.StreamError.Condition.POLICY_VIOLATION;
import static io.dragoman.xmpp.StreamError.Condition.UNDEFINED_CONDITION;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * Counts the stanzas that go to a client, and hears which have arrived (XEP-0198). Until the client enables that, a
 * stanza counts as arrived once it is written. Confined to the connection's thread.
 */
final class Acknowledgements {
    /** Hears the fate of one stanza. */
    interface Receipt {
        void arrived();

        /** The stream ended first. */
        default void lost() {}
    }

    private record Awaited(long number, Receipt receipt) {}

    private static final Duration REMINDER_DELAY = Duration.ofSeconds(1);

    private final XmlStream stream;
    private final Deque<Awaited> awaited = new ArrayDeque<>(0);

    private boolean enabled;
    private boolean asking;
    private @Nullable Future<?> reminder;
    private long sent;
    private long acknowledged;
    private long sentWhenAsked;

    Acknowledgements(XmlStream stream) {
        this.stream = stream;
    }

    /** The answer to a request to resume, or to one to enable that comes at the wrong time. */
    static Element refusalOf(Element request) {
        String condition = request.name().equals("resume") ? "feature-not-implemented" : "unexpected-request";
        return new Element("failed", Namespaces.MANAGEMENT).add(new Element(condition, Namespaces.STANZA_ERRORS));
    }

    boolean isEnabled() {
        return enabled;
    }

    void enable() {
        enabled = true;
        sent = 0;
        stream.write(new Element("enabled", Namespaces.MANAGEMENT));
    }

    /** Writes a stanza whose fate does not matter. */
    void send(Element stanza) {
        stream.write(stanza);
        sent++;
    }

    /** Ends a stanza that the caller has written in parts. */
    void endStanza(@Nullable Receipt receipt) {
        stream.endElement();
        sent++;
        if (receipt == null) {
            return;
        }
        if (!enabled) {
            receipt.arrived();
            return;
        }
        awaited.add(new Awaited(sent, receipt));
        if (awaited.size() > Limits.UNACKNOWLEDGED) {
            stream.fail(POLICY_VIOLATION.because("over " + Limits.UNACKNOWLEDGED + " stanzas are unacknowledged"));
        } else if (!asking) {
            asking = true;
            stream.execute(this::ask); // As a task, so that one request follows the whole batch.
        }
    }

    /** Takes the client's count of the stanzas that it has handled, which wraps at 32 bits. */
    void acknowledge(String count) {
        long total;
        try {
            total = acknowledged + Integer.toUnsignedLong(Integer.parseUnsignedInt(count) - (int) acknowledged);
        } catch (NumberFormatException notACount) {
            throw BAD_FORMAT.because("an acknowledgement needs a count, not \"" + count + "\"");
        }
        if (total > sent) {
            throw UNDEFINED_CONDITION.because("the client acknowledged " + count + " stanzas, but it was sent "
                    + Integer.toUnsignedString((int) sent) + " and had acknowledged "
                    + Integer.toUnsignedString((int) acknowledged));
        }
        acknowledged = total;
        while (!awaited.isEmpty() && awaited.element().number() <= total) {
            awaited.remove().receipt().arrived();
        }
        askAgainIfNeeded();
    }

    void end() {
        if (reminder != null) {
            reminder.cancel(false);
        }
        while (!awaited.isEmpty()) {
            awaited.remove().receipt().lost();
        }
    }

    // A client that is still busy with what it was asked about would only repeat its answer at once, for ever.
    private void askAgainIfNeeded() {
        if (awaited.isEmpty()) {
            asking = false;
        } else if (awaited.getLast().number() > sentWhenAsked) {
            ask();
        } else if (reminder == null) {
            reminder = stream.schedule(REMINDER_DELAY, () -> {
                reminder = null;
                ask();
            });
        }
    }

    private void ask() {
        if (!awaited.isEmpty()) {
            sentWhenAsked = sent;
            stream.write(new Element("r", Namespaces.MANAGEMENT));
        }
    }
}
