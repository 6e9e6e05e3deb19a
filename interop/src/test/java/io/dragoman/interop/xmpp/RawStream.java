package io.dragoman.interop.xmpp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.dragoman.interop.support.Broker;
import io.dragoman.interop.support.RawSocket;
import java.io.ByteArrayOutputStream;
import java.util.Base64;
import java.util.List;

/** An XMPP stream written by hand, for what no library would send and for when the order of stanzas matters. */
final class RawStream implements AutoCloseable {
    static final String HEADER = "<stream:stream to='localhost' version='1.0' xmlns='jabber:client' "
            + "xmlns:stream='http://etherx.jabber.org/streams'>";
    static final String ANONYMOUS = "<auth xmlns='urn:ietf:params:xml:ns:xmpp-sasl' mechanism='ANONYMOUS'/>";
    static final String PING = "<iq type='get' id='marker'><ping xmlns='urn:xmpp:ping'/></iq>";

    final RawSocket socket;
    String jid;

    /** The stanzas read since acknowledgements were enabled. */
    int stanzas;

    RawStream(Broker broker) {
        socket = broker.socket();
    }

    /** Logged in and bound. Without a user, anonymously. */
    static RawStream bound(Broker broker, String user, String resource) {
        RawStream stream = new RawStream(broker).send(login(user, resource));
        stream.jid = stream.skipTo("iq").first("jid").text();
        return stream;
    }

    /** A whole handshake, which need not wait for the answers. */
    static String login(String user, String resource) {
        return HEADER + (user == null ? ANONYMOUS : plain("\0" + user + "\0secret")) + HEADER + bind(resource);
    }

    static String plain(String response) {
        return "<auth xmlns='urn:ietf:params:xml:ns:xmpp-sasl' mechanism='PLAIN'>" + base64(response) + "</auth>";
    }

    static String base64(String text) {
        return Base64.getEncoder().encodeToString(text.getBytes(UTF_8));
    }

    static String bind(String resource) {
        return "<iq type='set' id='bind'><bind xmlns='urn:ietf:params:xml:ns:xmpp-bind'><resource>" + resource
                + "</resource></bind></iq>";
    }

    static String pubsub(String type, String request) {
        return "<iq type='" + type + "' id='pubsub' to='pubsub.localhost'>"
                + "<pubsub xmlns='http://jabber.org/protocol/pubsub'>" + request + "</pubsub></iq>";
    }

    static String publication(String node, String payload) {
        return pubsub("set", "<publish node='" + node + "'><item>" + payload + "</item></publish>");
    }

    static String envelope(String body) {
        return "<message xmlns='urn:dragoman:0'><body>" + body + "</body></message>";
    }

    RawStream send(String xml) {
        socket.sendText(xml);
        return this;
    }

    /** Sends something, and gives the next element. */
    Xml ask(String xml) {
        return send(xml).next();
    }

    Xml succeed(String query) {
        Xml answer = ask(query);
        assertThat(answer.get("type")).as(answer.source()).isEqualTo("result");
        return answer;
    }

    RawStream subscribe(String node) {
        succeed(pubsub("set", "<subscribe node='" + node + "' jid='" + jid + "'/>"));
        return this;
    }

    RawStream publish(String node, String... bodies) {
        for (String body : bodies) {
            succeed(publication(node, envelope(body)));
        }
        return this;
    }

    RawStream withAcknowledgements() {
        assertThat(ask("<enable xmlns='urn:xmpp:sm:3'/>").name()).isEqualTo("enabled");
        stanzas = 0;
        return this;
    }

    RawStream acknowledge(int count) {
        return send("<a xmlns='urn:xmpp:sm:3' h='" + count + "'/>");
    }

    /** Fails if any stanza comes before the answer to a ping. */
    void expectNothing() {
        Xml next = ask(PING);
        assertThat(next.get("id")).as(next.source()).isEqualTo("marker");
    }

    /** The next element but for requests to acknowledge. */
    Xml next() {
        Xml next = nextOfAll();
        return next.name().equals("r") ? next() : next;
    }

    Xml skipTo(String name) {
        Xml next = nextOfAll();
        while (!next.name().equals(name)) {
            next = nextOfAll();
        }
        return next;
    }

    /** The condition of the stream error that comes next, after which the broker must close the stream and hang up. */
    String streamError() {
        String condition = skipTo("error").condition();
        assertThat(new String(socket.awaitClose(), UTF_8)).isEqualTo("</stream:stream>");
        return condition;
    }

    @Override
    public void close() {
        socket.close();
    }

    // The broker escapes every angle bracket that is not a tag's.
    private Xml nextOfAll() {
        StringBuilder element = new StringBuilder();
        int depth = 0;
        while (depth > 0 || element.isEmpty()) {
            String piece = readThroughTag();
            if (!piece.startsWith("<?xml") && !piece.startsWith("<stream:stream")) {
                element.append(piece);
                depth += piece.contains("</") ? -1 : piece.endsWith("/>") ? 0 : 1;
            }
        }
        Xml xml = Xml.parse(element);
        stanzas += List.of("iq", "message", "presence").contains(xml.name()) ? 1 : 0;
        return xml;
    }

    private String readThroughTag() {
        ByteArrayOutputStream piece = new ByteArrayOutputStream();
        int next;
        do {
            next = socket.readByte();
            piece.write(next);
        } while (next != '>');
        return piece.toString(UTF_8);
    }
}
