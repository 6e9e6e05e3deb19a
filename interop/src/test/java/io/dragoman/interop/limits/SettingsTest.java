package io.dragoman.interop.limits;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.dragoman.interop.support.Broker;
import io.dragoman.interop.support.RawSocket;
import jakarta.jms.Connection;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSProducer;
import jakarta.jms.MapMessage;
import jakarta.jms.Session;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.activemq.ActiveMQConnectionFactory;
import org.apache.qpid.jms.JmsConnectionFactory;
import org.apache.qpid.protonj2.client.Client;
import org.apache.qpid.protonj2.client.Message;
import org.apache.qpid.protonj2.client.Sender;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** The keys of {@code [limits]} reach every protocol, which refuses in its own way. */
class SettingsTest {
    @RegisterExtension
    static final Broker BROKER = new Broker().config("""
            [[listener]]
            bind = "127.0.0.1:0"
            proxy_protocol = true
            [limits]
            max_connections_per_address = 20
            max_headers = 16
            max_header_size = "2KB"
            max_nesting = 8
            max_links = 4
            max_sessions = 3
            """);

    @ParameterizedTest
    @EnumSource
    void oneConnectionTooManyFromAnAddressIsToldSo(Handmade protocol) {
        List<RawSocket> admitted = IntStream.range(0, 20)
                .mapToObj(port -> proxied("192.0.2." + protocol.ordinal(), Handmade.MQTT))
                .peek(client -> assertThat(client.read(4)).containsExactly(0x20, 2, 0, 0))
                .toList();
        try (RawSocket refused = proxied("192.0.2." + protocol.ordinal(), protocol);
                RawSocket other = proxied("192.0.2.200", Handmade.MQTT)) {
            assertThat(new String(refused.awaitClose(), ISO_8859_1))
                    .contains(protocol == Handmade.MQTT ? "\040\2\0\3" : "limits.max_connections_per_address");
            assertThat(other.read(4)).containsExactly(0x20, 2, 0, 0);
        }
        admitted.forEach(RawSocket::close);
        BROKER.awaitLog("from 192.0.2." + protocol.ordinal() + ":50000: this address has reached its limit of 20");
    }

    @ParameterizedTest
    @CsvSource({"17, 1, limits.max_headers", "1, 2048, limits.max_header_size"})
    void propertiesAreLimitedInNumberAndSize(int count, int length, String key) throws Exception {
        for (ConnectionFactory factory : List.of(openWire(), amqp())) {
            try (JMSContext jms = factory.createContext()) {
                JMSProducer producer = jms.createProducer();
                IntStream.range(0, count).forEach(i -> producer.setProperty("k" + i, "v".repeat(length)));
                assertThatThrownBy(() -> producer.send(jms.createQueue("q"), "x"))
                        .hasMessageContaining(key);
                producer.clearProperties().send(jms.createQueue("q"), "x");
            }
        }
        try (RawSocket stomp = BROKER.socket()) {
            stomp.sendText(Handmade.STOMP.greeting() + "SEND\n" + ("k:" + "v".repeat(length) + "\n").repeat(count));
            assertThat(stomp.awaitClose()).asString().contains(key);
        }
    }

    @Test
    void nestingIsLimited() throws Exception {
        Object deep = List.of(List.of(List.of(List.of(List.of(List.of(List.of(List.of(1))))))));
        try (Connection connection = openWire().createConnection();
                Client amqp = Client.create();
                RawSocket xmpp = BROKER.socket()) {
            Session session = connection.createSession();
            MapMessage map = session.createMapMessage();
            map.setObject("k", deep);
            assertThatThrownBy(() ->
                            session.createProducer(session.createQueue("q")).send(map))
                    .hasMessageContaining("limits.max_nesting");

            Sender sender = amqp.connect(Broker.HOST, BROKER.port()).openSender("q");
            sender.send(Message.create(List.of(List.of(1)))).awaitAccepted();
            assertThatThrownBy(() -> sender.send(Message.create(deep)).awaitAccepted())
                    .hasMessageContaining("not accept");

            assertThat(xmpp.sendText(Handmade.XMPP.greeting() + "<a>".repeat(9)).awaitClose())
                    .asString()
                    .contains("limits.max_nesting");
        }
    }

    @Test
    void linksAndSessionsAreLimited() throws Exception {
        try (Connection connection = openWire().createConnection()) {
            Session session = connection.createSession();
            for (int i = 0; i < 4; i++) {
                session.createProducer(session.createQueue("q"));
            }
            assertThatThrownBy(() -> session.createProducer(session.createQueue("q")))
                    .hasMessageContaining("limits.max_links");
        }
        try (Connection connection = amqp().createConnection()) {
            Session session = connection.createSession();
            for (int i = 0; i < 4; i++) {
                session.createProducer(session.createQueue("q"));
            }
            assertThatThrownBy(() -> session.createProducer(session.createQueue("q")))
                    .hasMessageContaining("limits.max_links");
        }
        try (RawSocket client = BROKER.socket()) {
            String beginOnChannel3 = "\0\0\0\024\2\0\0\3\0S\021\300\7\4@CR\144R\144";
            assertThat(client.send((Handmade.AMQP.greeting() + beginOnChannel3).getBytes(ISO_8859_1))
                            .awaitClose())
                    .asString()
                    .contains("limits.max_sessions");
        }
    }

    private static ConnectionFactory openWire() {
        return new ActiveMQConnectionFactory("tcp://" + Broker.HOST + ":" + BROKER.port() + "?jms.alwaysSyncSend=true");
    }

    private static ConnectionFactory amqp() {
        return new JmsConnectionFactory("amqp://" + Broker.HOST + ":" + BROKER.port());
    }

    /** The address is only what the header claims. The connection itself is on loopback. */
    private static RawSocket proxied(String address, Handmade protocol) {
        String port = Pattern.compile("listening on \\S+, \\S+:(\\d+)")
                .matcher(BROKER.log())
                .results()
                .findFirst()
                .orElseThrow()
                .group(1);
        String header = "PROXY TCP4 " + address + " 127.0.0.1 50000 " + port + "\r\n";
        return new RawSocket(Integer.parseInt(port)).send((header + protocol.greeting()).getBytes(ISO_8859_1));
    }
}
