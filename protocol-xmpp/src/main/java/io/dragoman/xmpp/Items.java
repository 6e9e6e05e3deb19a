package io.dragoman.xmpp;

import static io.dragoman.xmpp.StanzaError.Condition.BAD_REQUEST;
import static java.util.Objects.requireNonNull;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.Body;
import io.dragoman.api.message.Bytes;
import io.dragoman.api.message.Dialect;
import io.dragoman.api.message.Identifier;
import io.dragoman.api.message.Loss;
import io.dragoman.api.message.Message;
import io.dragoman.api.message.Original;
import io.dragoman.api.session.Delivery;
import io.dragoman.xmpp.XmlWriter.Scope;
import java.time.Instant;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Maps a published item to a message, and a message to an item. The payload's own XML goes along as the message's {@link
 * Original}, so an XMPP subscriber gets what was published.
 */
final class Items {
    private static final String ENVELOPE_FORMAT = "xmpp-envelope-1";
    private static final String OTHER_FORMAT = "xmpp-payload-1";

    /** A publisher's item says nothing of time or persistence, so it cannot lose them. */
    static final Dialect DIALECT = new Dialect(
            "XMPP",
            Stream.of(Loss.SUBJECT, Loss.CREATION_TIME, Loss.PERSISTENCE, Loss.PROPERTY_TYPES, Loss.BODY_STRUCTURE)
                    .map(loss -> loss.unlessOriginal(ENVELOPE_FORMAT)
                            .unlessOriginal(OTHER_FORMAT)
                            .unlessOriginal(RoomMessages.FORMAT))
                    .toList());

    private static final int ENVELOPE_END_BYTES = "</body></message>".length();

    private Items() {}

    /** Throws {@link StanzaError}. */
    static Message toMessage(Address address, String id, @Nullable Element payload, long now) {
        Message.Builder message = Message.to(address)
                .persistent(true)
                .id(Identifier.fromText(XmlText.fromLabel(id)))
                .createdAt(now);
        if (payload == null) {
            return message.original(new Original(OTHER_FORMAT, Bytes.EMPTY)).build();
        }
        Bytes xml = new XmlWriter().element(payload, Scope.NONE).toCompactBytes();
        if (!Envelope.is(payload)) {
            return message.body(Body.text(xml))
                    .contentType("application/xml")
                    .retain(!address.isQueue())
                    .original(new Original(OTHER_FORMAT, xml))
                    .build();
        }
        Envelope.readFields(payload, message, now);
        return message.body(sharing(xml, Envelope.readBody(payload, payload.child("body"))))
                .retain(isToBeRetained(payload) && !address.isQueue())
                .original(new Original(ENVELOPE_FORMAT, xml))
                .build();
    }

    /**
     * The part of a stanza that all subscribers share: from the node's name, less its scheme, to the event's end. What the
     * broker has added has no place in a payload of another kind, so it follows in an envelope of its own.
     */
    static Bytes render(Delivery delivery, long now) {
        Message message = delivery.message();
        XmlWriter xml =
                new XmlWriter().value(XmlText.toLabel(message.address().name())).markup("'>");
        write(delivery, now, xml).markup("</items></event>");
        if (message.amended() && formatOf(message).equals(OTHER_FORMAT)) {
            xml.element(Envelope.withFields(message, false, now), Scope.NONE);
        }
        return xml.toBytes();
    }

    /** Writes an {@code <item>} in the namespace of whatever is around it. */
    static XmlWriter write(Delivery delivery, long now, XmlWriter xml) {
        Message message = delivery.message();
        xml.markup("<item").attribute("id", idOf(delivery)).markup(">");
        String format = formatOf(message);
        if (format.equals(OTHER_FORMAT) || (format.equals(ENVELOPE_FORMAT) && !message.amended())) {
            xml.markup(requireNonNull(message.original()).bytes());
        } else {
            Bytes content = message.body().content();
            boolean base64 = message.body().kind() == Body.Kind.BYTES || !Envelope.canBeText(content);
            Element envelope = Envelope.withFields(message, base64, now);
            envelope.addChild("body").addData(content, base64);
            xml.element(envelope, Scope.NONE);
        }
        return xml.markup("</item>");
    }

    static String idOf(Delivery delivery) {
        Identifier id = delivery.message().id();
        String text = id == null ? "" : id.asText();
        return text.isEmpty() ? Long.toString(delivery.messageNumber()) : XmlText.toLabel(text);
    }

    /** Marks a stanza as being from the past (XEP-0203). If its sender gave no time, the present has to do. */
    static Element delay(Message message, Jid from, long now) {
        long time = message.createdAt() > 0 ? Math.min(message.createdAt(), now) : now;
        return new Element("delay", Namespaces.DELAY).set("from", from).set("stamp", Instant.ofEpochMilli(time));
    }

    private static String formatOf(Message message) {
        Original original = message.original();
        return original == null ? "" : original.format();
    }

    // A request that was kept would be served again, and a reply would stay on its one-off topic for ever.
    private static boolean isToBeRetained(Element envelope) {
        return switch (envelope.get("retain", "")) {
            case "true", "1" -> true;
            case "false", "0" -> false;
            case "" -> envelope.get("reply-to") == null && envelope.get("correlation-id") == null;
            default -> throw BAD_REQUEST.because("retain is true or false");
        };
    }

    /** A text that needed no escapes is in the XML already, and is then kept and stored once. */
    private static Body sharing(Bytes xml, Body body) {
        int length = body.content().length();
        int start = xml.length() - ENVELOPE_END_BYTES - length;
        boolean within = body.kind() == Body.Kind.TEXT
                && start >= 0
                && xml.slice(start, length).equals(body.content());
        return within ? Body.text(xml.slice(start, length)) : body;
    }
}
