package io.dragoman.xmpp;

import static io.dragoman.xmpp.StanzaError.Condition.BAD_REQUEST;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.Body;
import io.dragoman.api.message.Bytes;
import io.dragoman.api.message.Identifier;
import io.dragoman.api.message.Message;
import io.dragoman.api.message.Property;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Maps the element {@code <message xmlns='urn:dragoman:0'>} to a message's fields, and back. */
final class Envelope {
    private static final String BASE64 = "base64";
    private static final Pattern WHITESPACE = Pattern.compile("\\s+");

    private Envelope() {}

    static boolean is(Element element) {
        return element.is("message", Namespaces.DRAGOMAN);
    }

    /** Sets all but the body. Throws {@link StanzaError}. */
    static void readFields(Element envelope, Message.Builder message, long now) {
        String contentType = envelope.get("content-type");
        String replyTo = envelope.get("reply-to");
        String correlation = envelope.get("correlation-id");
        long timeToLiveMillis = envelope.getCount("ttl", 0);
        long priority = envelope.getCount("priority", Message.DEFAULT_PRIORITY);
        message.contentType(contentType == null ? null : XmlText.fromLabel(contentType))
                .replyTo(replyTo == null ? null : Node.toAddress(replyTo))
                .correlation(correlation == null ? null : Identifier.fromText(XmlText.fromLabel(correlation)))
                .expiresAt(timeToLiveMillis == 0 ? 0 : now + timeToLiveMillis)
                .priority((int) Math.min(priority, Message.MAX_PRIORITY));
        List<Property> properties = new ArrayList<>();
        String group = null;
        for (Element child : envelope.children()) {
            if (child.is("property", Namespaces.DRAGOMAN)) {
                Property property = readProperty(child);
                if (!property.name().equals(Property.GROUP)) {
                    properties.add(property);
                } else if (group == null) {
                    group = property.text();
                }
            }
        }
        message.properties(properties).group(group);
    }

    /** The body that an element holds, in the encoding that the envelope names. Throws {@link StanzaError}. */
    static Body readBody(Element envelope, @Nullable Element body) {
        String text = body == null ? "" : textIn(body);
        return isBase64(envelope) ? Body.bytes(decode(text)) : Body.text(text);
    }

    /** The envelope of a message without its body. */
    static Element withFields(Message message, boolean base64, long now) {
        String contentType = message.contentType();
        Address replyTo = message.replyTo();
        Identifier correlation = message.correlation();
        Element envelope = new Element("message", Namespaces.DRAGOMAN)
                .set("encoding", base64 ? BASE64 : "text")
                .set("content-type", contentType == null ? null : XmlText.toLabel(contentType))
                .set("reply-to", replyTo == null ? null : Node.spell(replyTo))
                .set("correlation-id", correlation == null ? null : XmlText.toLabel(correlation.asText()))
                .set("ttl", message.expiresAt() == 0 ? null : Math.max(1, message.expiresAt() - now))
                .set("priority", message.priority() == Message.DEFAULT_PRIORITY ? null : message.priority());
        String group = message.group();
        for (Property property : message.properties()) {
            if (group == null || !property.name().equals(Property.GROUP)) {
                addProperty(envelope, property.name(), property.text());
            }
        }
        if (group != null) {
            addProperty(envelope, Property.GROUP, group);
        }
        return envelope;
    }

    /** Whether the bytes are text that XML can hold, without a ruinous number of escapes. */
    static boolean canBeText(Bytes content) {
        return XmlText.holds(content)
                && (content.length() < Limits.ESCAPE_BYTES / 4
                        || XmlWriter.escapedBytes(content) - content.length() <= Limits.ESCAPE_BYTES);
    }

    private static Property readProperty(Element property) {
        String name = property.get("name");
        if (name == null) {
            throw BAD_REQUEST.because("a <property> needs a name");
        }
        if (!isBase64(property)) {
            return Property.untyped(XmlText.fromLabel(name), textIn(property));
        }
        Bytes value = decode(textIn(property));
        return value.isUtf8()
                ? Property.untyped(XmlText.fromLabel(name), value.text())
                : Property.typed(XmlText.fromLabel(name), value);
    }

    private static void addProperty(Element envelope, String name, String value) {
        Element property = envelope.addChild("property").set("name", XmlText.toLabel(name));
        Bytes utf8 = Bytes.utf8(value);
        boolean base64 = !canBeText(utf8);
        property.set("encoding", base64 ? BASE64 : null).addData(utf8, base64);
    }

    private static String textIn(Element element) {
        if (!element.children().isEmpty()) {
            throw BAD_REQUEST.because("a <" + element.name() + "> holds text, so markup in it must be escaped");
        }
        return element.text();
    }

    private static boolean isBase64(Element element) {
        String encoding = element.get("encoding", "text");
        if (!encoding.equals("text") && !encoding.equals(BASE64)) {
            throw BAD_REQUEST.because("an encoding is text or base64, not \"" + encoding + "\"");
        }
        return encoding.equals(BASE64);
    }

    private static Bytes decode(String text) {
        try {
            return Bytes.wrap(
                    Base64.getDecoder().decode(WHITESPACE.matcher(text).replaceAll("")));
        } catch (IllegalArgumentException bad) {
            throw BAD_REQUEST.because("the text is not Base64: " + bad.getMessage());
        }
    }
}
