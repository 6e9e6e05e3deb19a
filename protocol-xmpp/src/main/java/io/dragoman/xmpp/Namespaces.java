package io.dragoman.xmpp;

/** The XML namespaces that the plugin speaks. */
final class Namespaces {
    static final String CLIENT = "jabber:client";
    static final String STREAMS = "http://etherx.jabber.org/streams";
    static final String FRAMING = "urn:ietf:params:xml:ns:xmpp-framing";
    static final String STREAM_ERRORS = "urn:ietf:params:xml:ns:xmpp-streams";
    static final String STANZA_ERRORS = "urn:ietf:params:xml:ns:xmpp-stanzas";
    static final String TLS = "urn:ietf:params:xml:ns:xmpp-tls";
    static final String SASL = "urn:ietf:params:xml:ns:xmpp-sasl";
    static final String BIND = "urn:ietf:params:xml:ns:xmpp-bind";
    static final String SESSION = "urn:ietf:params:xml:ns:xmpp-session";
    static final String MANAGEMENT = "urn:xmpp:sm:3";
    static final String ROSTER = "jabber:iq:roster";
    static final String PING = "urn:xmpp:ping";
    static final String DELAY = "urn:xmpp:delay";
    static final String HEADERS = "http://jabber.org/protocol/shim";
    static final String PAGING = "http://jabber.org/protocol/rsm";
    static final String DISCO_INFO = "http://jabber.org/protocol/disco#info";
    static final String DISCO_ITEMS = "http://jabber.org/protocol/disco#items";
    static final String PUBSUB = "http://jabber.org/protocol/pubsub";
    static final String PUBSUB_OWNER = PUBSUB + "#owner";
    static final String PUBSUB_EVENT = PUBSUB + "#event";
    static final String PUBSUB_ERRORS = PUBSUB + "#errors";
    static final String MUC = "http://jabber.org/protocol/muc";
    static final String MUC_USER = MUC + "#user";
    static final String DRAGOMAN = "urn:dragoman:0";

    private Namespaces() {}
}
