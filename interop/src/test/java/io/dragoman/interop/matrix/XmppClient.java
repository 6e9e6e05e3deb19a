package io.dragoman.interop.matrix;

import io.dragoman.interop.xmpp.Smack;
import io.dragoman.interop.xmpp.Xml;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.jivesoftware.smack.util.XmlStringBuilder;

/** Smack, publishing and subscribing with the broker's own item format. */
final class XmppClient implements Client {
    private static final String GROUP = "JMSXGroupID";

    private final Smack smack;
    private final Map<String, BlockingQueue<Letter>> byNode = new HashMap<>();

    XmppClient(int port, String user, String password) throws Exception {
        smack = user == null ? Smack.anonymous(port) : Smack.loggedIn(port, user, password);
    }

    @Override
    public String spell(String address) {
        return address;
    }

    @Override
    public void send(String destination, Letter letter) throws Exception {
        boolean text = letter.body instanceof String;
        XmlStringBuilder xml = new XmlStringBuilder()
                .halfOpenElement("message")
                .xmlnsAttribute("urn:dragoman:0")
                .attribute("encoding", text ? "text" : "base64")
                .optAttribute("content-type", letter.contentType)
                .optAttribute("reply-to", letter.replyTo)
                .optAttribute("correlation-id", (String) letter.correlation)
                .optAttribute("priority", letter.priority)
                .optAttribute("ttl", letter.expiresAt == null ? null : letter.expiresAt - System.currentTimeMillis())
                .rightAngleBracket();
        letter.properties.forEach((name, value) -> addProperty(xml, name, value));
        if (letter.group != null) {
            addProperty(xml, GROUP, letter.group);
        }
        xml.element("body", text ? letter.text() : Base64.getEncoder().encodeToString(letter.bytes()));
        smack.publishItem(destination, xml.closeElement("message").toString());
    }

    @Override
    public Inbox subscribe(String destination) throws Exception {
        smack.subscribe(destination);
        return new Inbox(destination, () -> {
            BlockingQueue<Letter> arrivals = arrivalsAt(destination);
            while (arrivals.isEmpty()) {
                Xml items = smack.next().first("items");
                Letter letter = read(items.first("message"));
                letter.whole = items;
                arrivalsAt(items.get("node")).add(letter);
            }
            return arrivals.remove();
        });
    }

    @Override
    public void close() {
        smack.close();
    }

    private BlockingQueue<Letter> arrivalsAt(String node) {
        return byNode.computeIfAbsent(node, unused -> new LinkedBlockingQueue<>());
    }

    private static void addProperty(XmlStringBuilder xml, String name, String value) {
        xml.halfOpenElement("property").attribute("name", name).rightAngleBracket();
        xml.escape(value).closeElement("property");
    }

    private static Letter read(Xml envelope) {
        boolean text = envelope.get("encoding").equals("text");
        Letter letter = new Letter(text ? envelope.body() : Base64.getDecoder().decode(envelope.body()));
        envelope.all("property").forEach(property -> letter.properties.put(property.get("name"), property.text()));
        letter.group = letter.properties.remove(GROUP);
        letter.contentType = envelope.get("content-type");
        letter.replyTo = envelope.get("reply-to");
        letter.correlation = envelope.get("correlation-id");
        if (envelope.get("priority") != null) {
            letter.priority = Integer.valueOf(envelope.get("priority"));
        }
        if (envelope.get("ttl") != null) {
            letter.expiresAt = System.currentTimeMillis() + Long.parseLong(envelope.get("ttl"));
        }
        return letter;
    }
}
