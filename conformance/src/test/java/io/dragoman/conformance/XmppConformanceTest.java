package io.dragoman.conformance;

import static io.dragoman.conformance.Bundled.PATIENCE_SECONDS;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.Body;
import io.dragoman.api.message.Bytes;
import io.dragoman.api.message.Identifier;
import io.dragoman.api.message.Message;
import io.dragoman.api.message.Property;
import io.dragoman.api.message.Values;
import io.dragoman.testkit.Arrival;
import io.dragoman.testkit.Feature;
import io.dragoman.testkit.ProtocolClient;
import io.dragoman.testkit.ProtocolConformance;
import java.io.StringReader;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import javax.xml.parsers.DocumentBuilderFactory;
import org.jivesoftware.smack.ConnectionConfiguration;
import org.jivesoftware.smack.filter.StanzaTypeFilter;
import org.jivesoftware.smack.packet.Stanza;
import org.jivesoftware.smack.tcp.XMPPTCPConnection;
import org.jivesoftware.smack.tcp.XMPPTCPConnectionConfiguration;
import org.jivesoftware.smack.util.XmlStringBuilder;
import org.jivesoftware.smackx.pubsub.PayloadItem;
import org.jivesoftware.smackx.pubsub.PubSubManager;
import org.jivesoftware.smackx.pubsub.SimplePayload;
import org.w3c.dom.Element;
import org.w3c.dom.NodeList;
import org.xml.sax.InputSource;

/** Smack with stream management, publishing and subscribing in the broker's own item format. */
class XmppConformanceTest extends ProtocolConformance {
    private static final String ITEMS = "urn:dragoman:0";

    @Override
    protected Path pluginJar(Path folder) {
        return Bundled.jar("xmpp");
    }

    @Override
    protected Map<Feature, String> lacks() {
        return Map.of(
                Feature.LATE_ACKNOWLEDGEMENT, "stream management acknowledges a stanza when it is read",
                Feature.FAILURE, "a stanza cannot be given back");
    }

    @Override
    protected int window() {
        return 100;
    }

    @Override
    protected ProtocolClient connect(InetSocketAddress broker, String user, String password) throws Exception {
        var settings = XMPPTCPConnectionConfiguration.builder()
                .setXmppDomain("localhost")
                .setHostAddress(broker.getAddress())
                .setPort(broker.getPort())
                .setSecurityMode(ConnectionConfiguration.SecurityMode.disabled);
        if (user == null) {
            settings.performSaslAnonymousAuthentication();
        } else {
            settings.setUsernameAndPassword(user, password);
        }
        Adapter adapter = new Adapter(new XMPPTCPConnection(settings.build()), new LinkedBlockingQueue<>());
        adapter.connection.setReplyTimeout(1000L * PATIENCE_SECONDS);
        adapter.connection.addSyncStanzaListener(adapter.arrivals::add, StanzaTypeFilter.MESSAGE);
        try {
            adapter.connection.connect().login();
            return adapter;
        } catch (Exception refused) {
            adapter.close();
            throw refused;
        }
    }

    private record Adapter(XMPPTCPConnection connection, BlockingQueue<Stanza> arrivals) implements ProtocolClient {
        @Override
        public void send(Message message) throws Exception {
            boolean text = message.body().kind() == Body.Kind.TEXT;
            Bytes content = message.body().content();
            XmlStringBuilder xml = new XmlStringBuilder()
                    .halfOpenElement("message")
                    .xmlnsAttribute(ITEMS)
                    .attribute("encoding", text ? "text" : "base64")
                    .optAttribute("content-type", message.contentType())
                    .optAttribute("reply-to", Objects.toString(message.replyTo(), null))
                    .optAttribute(
                            "correlation-id",
                            message.correlation() == null
                                    ? null
                                    : message.correlation().asText())
                    .rightAngleBracket();
            for (Property property : message.properties()) {
                xml.halfOpenElement("property")
                        .attribute("name", property.name())
                        .rightAngleBracket();
                xml.escape(property.text()).closeElement("property");
            }
            xml.element("body", text ? content.text() : Values.text(content));
            var item = new PayloadItem<>(
                    new SimplePayload(xml.closeElement("message").toString()));
            pubSub().tryToPublishAndPossibleAutoCreate(message.address().toString(), item);
        }

        @Override
        public void subscribe(Address source) throws Exception {
            pubSub().getOrCreateLeafNode(source.toString()).subscribe(connection.getUser());
        }

        @Override
        public Arrival receive(Duration timeout) throws Exception {
            Stanza stanza = arrivals.poll(timeout.toMillis(), TimeUnit.MILLISECONDS);
            if (stanza == null) {
                return null;
            }
            String xml = stanza.toXML().toString();
            Element event = DocumentBuilderFactory.newDefaultNSInstance()
                    .newDocumentBuilder()
                    .parse(new InputSource(new StringReader(xml)))
                    .getDocumentElement();
            Element item = first(event, ITEMS, "message");
            String body = first(item, ITEMS, "body").getTextContent();
            List<Property> properties = new ArrayList<>();
            NodeList elements = item.getElementsByTagNameNS(ITEMS, "property");
            for (int i = 0; i < elements.getLength(); i++) {
                Element property = (Element) elements.item(i);
                properties.add(Property.untyped(property.getAttribute("name"), property.getTextContent()));
            }
            Message message = Message.to(
                            Address.parse(first(event, "*", "items").getAttribute("node")))
                    .body(
                            item.getAttribute("encoding").equals("text")
                                    ? Body.text(body)
                                    : Body.bytes(Bytes.wrap(Base64.getDecoder().decode(body))))
                    .properties(properties)
                    .contentType(attribute(item, "content-type").orElse(null))
                    .replyTo(attribute(item, "reply-to").map(Address::parse).orElse(null))
                    .correlation(attribute(item, "correlation-id")
                            .map(Identifier::fromText)
                            .orElse(null))
                    .build();
            return Arrival.of(message).withRedelivered(xml.contains("name='Redelivered'"));
        }

        @Override
        public void close() {
            connection.disconnect();
        }

        private PubSubManager pubSub() {
            return PubSubManager.getInstanceFor(connection);
        }

        private static Element first(Element parent, String namespace, String name) {
            return (Element) parent.getElementsByTagNameNS(namespace, name).item(0);
        }

        private static Optional<String> attribute(Element element, String name) {
            return element.hasAttribute(name) ? Optional.of(element.getAttribute(name)) : Optional.empty();
        }
    }
}
