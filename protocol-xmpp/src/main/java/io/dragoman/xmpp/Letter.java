package io.dragoman.xmpp;

import io.dragoman.api.message.Bytes;
import io.dragoman.xmpp.XmlWriter.Scope;

/**
 * A stanza on its way from one connection to others, serialised once for all of them but for its {@code to}. Immutable.
 *
 * @param start the opening tag up to the end of its name
 * @param rest what follows the address
 * @param whenLost runs, on any thread, for each receiver that goes without having got it
 */
record Letter(Bytes start, Bytes rest, Runnable whenLost) {
    private static final int OWN_BYTES = 200;

    /** Takes over the stanza. */
    static Letter of(Element stanza) {
        Bytes xml = new XmlWriter().element(stanza.set("to", null), Scope.NONE).toCompactBytes();
        String name = stanza.prefix().isEmpty() ? stanza.name() : stanza.prefix() + ":" + stanza.name();
        int nameEnd = 1 + Bytes.utf8(name).length();
        return new Letter(xml.slice(0, nameEnd), xml.slice(nameEnd, xml.length() - nameEnd), () -> {});
    }

    /** For a stanza that is kept, or that its receivers cannot refuse. Throws {@link StanzaError} for a large one. */
    static Letter notice(Element stanza) {
        Letter letter = of(stanza);
        requireNoticeSize(letter.rest);
        return letter;
    }

    static void requireNoticeSize(Bytes xml) {
        if (xml.length() > Limits.NOTICE_BYTES) {
            throw StanzaError.Condition.POLICY_VIOLATION.because(
                    "a presence, or a room's message with no body, may have at most " + Limits.NOTICE_BYTES + " bytes");
        }
    }

    Letter ifLost(Runnable task) {
        return new Letter(start, rest, task);
    }

    int footprint() {
        return OWN_BYTES + start.length() + rest.length();
    }
}
