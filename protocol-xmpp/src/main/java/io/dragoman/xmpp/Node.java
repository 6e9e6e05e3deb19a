package io.dragoman.xmpp;

import static io.dragoman.xmpp.StanzaError.Condition.BAD_REQUEST;
import static java.util.Objects.requireNonNullElse;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.AddressPattern;

/**
 * The name of a publish-subscribe node: {@code queue://a.b}, {@code topic://a.b} or, for a topic, just {@code a.b}.
 * Clients match events to nodes by the text, so each hears of a node as it spelled it.
 *
 * @param scheme the client's own, which may be empty
 */
record Node(String text, String scheme, AddressPattern pattern) {
    /** Throws {@link StanzaError}. */
    static Node parse(String text) {
        try {
            return new Node(text, schemeOf(text), AddressPattern.withWildcards(toAddress(text)));
        } catch (IllegalArgumentException bad) {
            throw BAD_REQUEST.because(String.valueOf(bad.getMessage()));
        }
    }

    /** The node that a request names. Throws {@link StanzaError}. */
    static Node namedBy(Element request) {
        String text = request.get("node", "");
        if (text.isEmpty()) {
            throw BAD_REQUEST.because("<" + request.name() + "> needs a node", PubSub.detail("nodeid-required"));
        }
        return parse(text);
    }

    /** Takes every character as it is, wildcards too. Throws {@link StanzaError}. */
    static Address toAddress(String text) {
        try {
            return new Address(
                    requireNonNullElse(Address.Kind.of(text), Address.Kind.TOPIC),
                    XmlText.fromLabel(text.substring(schemeOf(text).length())));
        } catch (IllegalArgumentException bad) {
            throw BAD_REQUEST.because(String.valueOf(bad.getMessage()));
        }
    }

    static String spell(Address address) {
        return address.kind().scheme() + XmlText.toLabel(address.name());
    }

    /** Spells one of the addresses that this node stands for in the same manner. */
    String spellAlike(Address address) {
        return schemeFor(address) + XmlText.toLabel(address.name());
    }

    /** A topic whose own name starts like an address cannot do without its scheme. */
    String schemeFor(Address address) {
        return scheme.isEmpty() && Address.Kind.of(address.name()) == null
                ? ""
                : address.kind().scheme();
    }

    boolean isQueue() {
        return pattern.kind() == Address.Kind.QUEUE;
    }

    boolean hasWildcard() {
        return pattern.openEnded() || pattern.segments().contains(AddressPattern.ANY);
    }

    /** The one destination that it names. Throws {@link StanzaError} if it has a wildcard. */
    Address address() {
        Address address = pattern.exactAddress();
        if (address == null) {
            throw BAD_REQUEST.because("\"" + text + "\" has a wildcard, so it can only be subscribed to");
        }
        return address;
    }

    private static String schemeOf(String text) {
        Address.Kind kind = Address.Kind.of(text);
        return kind == null ? "" : kind.scheme();
    }
}
