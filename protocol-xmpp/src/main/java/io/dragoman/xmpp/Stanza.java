package io.dragoman.xmpp;

import static io.dragoman.xmpp.StanzaError.Condition.SERVICE_UNAVAILABLE;

/**
 * A stanza from a bound client, with its envelope checked.
 *
 * @param type empty if it has none
 * @param to the client's own account if it names nobody
 */
record Stanza(Element element, String type, Jid to, Reply reply) {
    boolean isMessage() {
        return element.name().equals("message");
    }

    boolean isPresence() {
        return element.name().equals("presence");
    }

    /** Whether it is an IQ that must be answered. */
    boolean isQuery() {
        return element.name().equals("iq") && (type.equals("get") || type.equals("set"));
    }

    /** What a query asks. */
    Element payload() {
        return element.children().get(0);
    }

    boolean asks(String queryType, String name, String namespace) {
        return isQuery() && type.equals(queryType) && payload().is(name, namespace);
    }

    StanzaError notOffered() {
        return SERVICE_UNAVAILABLE.because(
                isQuery()
                        ? to + " does not offer " + payload().namespace()
                        : to + " does not take this <" + element.name() + ">");
    }
}
