package io.dragoman.xmpp;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.Body;
import io.dragoman.api.message.Bytes;
import io.dragoman.api.message.Message;
import io.dragoman.api.message.Original;
import io.dragoman.api.session.Delivery;
import io.dragoman.xmpp.XmlWriter.Scope;

/**
 * Maps a groupchat stanza to a message, and a message to a groupchat stanza. The {@link Original} of one from a room is
 * what follows the room's name in the stanza's {@code from}: the nickname, the id and all children.
 */
final class RoomMessages {
    static final String FORMAT = "xmpp-groupchat-1";

    private RoomMessages() {}

    /** Throws {@link StanzaError}. */
    static Message toMessage(Address topic, String nickname, Element stanza, Element body, long now) {
        Message.Builder message = Message.to(topic).persistent(true).createdAt(now);
        Element envelope = stanza.child("message", Namespaces.DRAGOMAN);
        if (envelope == null) {
            message.body(Body.text(body.text()));
        } else {
            Envelope.readFields(envelope, message, now);
            message.body(Envelope.readBody(envelope, body));
        }
        XmlWriter xml = new XmlWriter().value("/" + nickname).markup("'").attribute("id", stanza.get("id"));
        for (Element.Attribute attribute : stanza.attributes()) {
            if (attribute.name().equals("lang") && attribute.prefix().equals("xml")) {
                xml.attribute("xml:lang", attribute.value());
            }
        }
        xml.markup(">").content(stanza, Scope.STANZA);
        return message.original(new Original(FORMAT, xml.toCompactBytes())).build();
    }

    /**
     * The part of a stanza that all occupants share, from the end of the room's name in {@code from} to the last child. A
     * message from elsewhere comes from the room itself, as does one from another room, whose nicknames mean others here.
     * People read it, so bytes that are text are shown as text.
     */
    static Bytes render(Delivery delivery, long now) {
        Message message = delivery.message();
        Original original = message.original();
        if (original != null && original.format().equals(FORMAT) && !message.amended()) {
            return original.bytes();
        }
        Bytes content = message.body().content();
        boolean base64 = !Envelope.canBeText(content);
        XmlWriter xml = new XmlWriter().markup("'>");
        xml.element(new Element("body", Namespaces.CLIENT).addData(content, base64), Scope.STANZA);
        Element envelope = Envelope.withFields(message, base64, now);
        if (base64 || envelope.attributes().size() > 1 || !envelope.content().isEmpty()) {
            xml.element(envelope, Scope.NONE);
        }
        return xml.toBytes();
    }
}
