package io.dragoman.xmpp;

import static io.dragoman.xmpp.StanzaError.Condition.BAD_REQUEST;

import java.time.DateTimeException;
import java.time.OffsetDateTime;
import org.jspecify.annotations.Nullable;

/**
 * How much of a room's past a joining client wants.
 *
 * @param notBefore in epoch milliseconds
 */
record History(long maxStanzas, long maxBytes, long notBefore) {
    private static final History ALL = new History(Long.MAX_VALUE, Long.MAX_VALUE, 0);

    /** Reads the element by which a presence asks to join. Throws {@link StanzaError}. */
    static History askedBy(@Nullable Element join, long now) {
        Element history = join == null ? null : join.child("history");
        if (history == null) {
            return ALL;
        }
        long notBefore = now - 1000 * history.getCount("seconds", now / 1000);
        String since = history.get("since");
        return new History(
                history.getCount("maxstanzas", Long.MAX_VALUE),
                history.getCount("maxchars", Long.MAX_VALUE),
                since == null ? notBefore : Math.max(notBefore, epochMillis(since)));
    }

    private static long epochMillis(String time) {
        try {
            return OffsetDateTime.parse(time).toInstant().toEpochMilli();
        } catch (DateTimeException | ArithmeticException bad) {
            throw BAD_REQUEST.because("since must be a time such as 2030-01-31T12:00:00Z, not \"" + time + "\"");
        }
    }
}
