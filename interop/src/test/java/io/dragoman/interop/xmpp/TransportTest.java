package io.dragoman.interop.xmpp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.dragoman.interop.support.Broker;
import io.dragoman.interop.support.Program;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.WebSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;
import javax.xml.parsers.DocumentBuilderFactory;
import org.jivesoftware.smack.ConnectionConfiguration;
import org.jivesoftware.smack.roster.Roster;
import org.jivesoftware.smack.tcp.XMPPTCPConnection;
import org.jivesoftware.smackx.muc.MultiUserChat;
import org.jivesoftware.smackx.pubsub.PubSubManager;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.jxmpp.jid.parts.Resourcepart;
import org.w3c.dom.Element;

/** An ordinary client's day, over each transport. */
class TransportTest {
    @RegisterExtension
    static final Broker BROKER = new Broker();

    private static final String OPEN =
            "<open xmlns='urn:ietf:params:xml:ns:xmpp-framing' to='localhost' version='1.0'/>";

    @Test
    void overTcp() throws Exception {
        try (Smack alice = Smack.as(BROKER, "Alice", "tcp")) {
            assertThat(((XMPPTCPConnection) alice.connection).isSmEnabled()).isTrue();
            doesEverything(alice, "tcp");
        }
    }

    @Test
    void overWebSocket() throws Exception {
        try (Smack alice = Smack.overWebSocket(BROKER, "Alice", "web")) {
            doesEverything(alice, "web");
        }
    }

    @Test
    void afterStartTls() throws Exception {
        try (Broker broker = new Broker()) {
            X509TrustManager trust = giveCertificate(broker);
            broker.start();
            var configuration = Smack.overTcp(broker.port())
                    .setSecurityMode(ConnectionConfiguration.SecurityMode.required)
                    .setCustomX509TrustManager(trust)
                    .setUsernameAndPassword("Alice", "secret")
                    .setResource("tls");
            try (Smack alice = new Smack(new XMPPTCPConnection(configuration.build()))) {
                assertThat(alice.connection.isSecureConnection()).isTrue();
                doesEverything(alice, "tls");
            }
            nobodyLogsInWithoutTls(broker);
            whatCameBeforeTlsIsDropped(broker, trust);
        }
    }

    @Test
    void overWebSocketEachMessageIsOneElementWithItsNamespace() throws Exception {
        BlockingQueue<String> frames = new LinkedBlockingQueue<>();
        WebSocket socket = webSocket(frames);
        for (String frame : List.of(
                OPEN,
                RawStream.ANONYMOUS,
                OPEN,
                inClientNamespace(RawStream.bind("web")),
                "<presence xmlns='jabber:client' to='frames@topics.localhost/me'/>")) {
            socket.sendText(frame, true).join();
        }
        List<String> roots = new ArrayList<>();
        readRoots(frames, 8, roots);
        socket.sendText(
                        "<message xmlns='jabber:client' type='groupchat' to='frames@topics.localhost'><body/></message>",
                        true)
                .join();
        readRoots(frames, 1, roots);
        socket.sendText("<!-- no -->", true).join();
        readRoots(frames, 2, roots);

        assertThat(roots)
                .containsExactly(
                        "open urn:ietf:params:xml:ns:xmpp-framing",
                        "features http://etherx.jabber.org/streams",
                        "success urn:ietf:params:xml:ns:xmpp-sasl",
                        "open urn:ietf:params:xml:ns:xmpp-framing",
                        "features http://etherx.jabber.org/streams",
                        "iq jabber:client",
                        "presence jabber:client",
                        "message jabber:client",
                        "message jabber:client",
                        "error http://etherx.jabber.org/streams",
                        "close urn:ietf:params:xml:ns:xmpp-framing");
        socket.abort();
    }

    private static void doesEverything(Smack alice, String resource) throws Exception {
        assertThat(alice.jid().toString()).isEqualTo("alice@localhost/" + resource);
        Roster roster = Roster.getInstanceFor(alice.connection);
        roster.reloadAndWait();
        assertThat(roster.isLoaded()).isTrue();
        assertThat(roster.getEntries()).isEmpty();
        alice.ping();
        assertThat(PubSubManager.getPubSubService(alice.connection).toString()).isEqualTo("pubsub.localhost");

        String large = "Grüße 🌡".repeat(30_000);
        alice.subscribe("queue://" + resource).publish("queue://" + resource, "small", large);
        assertThat(alice.bodies(2)).containsExactly("small", large);

        MultiUserChat room = alice.room(resource);
        room.join(Resourcepart.from("alice"));
        assertThat(alice.next().first("subject").text()).isEqualTo("topic://" + resource);
        room.sendMessage("hello");
        assertThat(alice.next().body()).isEqualTo("hello");
    }

    private static void nobodyLogsInWithoutTls(Broker broker) {
        try (RawStream stream = new RawStream(broker)) {
            assertThat(stream.ask(RawStream.HEADER).all("*"))
                    .extracting(Xml::name)
                    .containsExactly("starttls", "required");
            assertThat(stream.ask(RawStream.plain("\0alice\0secret")).condition())
                    .isEqualTo("encryption-required");
        }
    }

    private static void whatCameBeforeTlsIsDropped(Broker broker, X509TrustManager trust) throws Exception {
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(null, new X509TrustManager[] {trust}, null);
        try (Socket plain = new Socket(Broker.HOST, broker.port())) {
            plain.setSoTimeout(30_000);
            String injected = RawStream.HEADER + RawStream.ANONYMOUS;
            plain.getOutputStream()
                    .write((RawStream.HEADER + "<starttls xmlns='urn:ietf:params:xml:ns:xmpp-tls'/>" + injected)
                            .getBytes(UTF_8));
            readThrough(plain, "<proceed xmlns='urn:ietf:params:xml:ns:xmpp-tls'/>");
            Socket secure = context.getSocketFactory().createSocket(plain, "localhost", broker.port(), true);
            secure.getOutputStream().write((RawStream.HEADER + "</stream:stream>").getBytes(UTF_8));

            assertThat(readThrough(secure, "</stream:stream>"))
                    .contains("<mechanisms")
                    .doesNotContain("<success");
        }
    }

    private static String readThrough(Socket socket, String end) throws IOException {
        StringBuilder text = new StringBuilder();
        while (!text.toString().endsWith(end)) {
            int next = socket.getInputStream().read();
            assertThat(next).as("more after %s", text).isNotNegative();
            text.append((char) next);
        }
        return text.toString();
    }

    private static X509TrustManager giveCertificate(Broker broker) throws Exception {
        Path file = broker.folder().resolve("server.p12");
        List<Object> command = new ArrayList<>(List.of(Path.of(System.getProperty("java.home"), "bin", "keytool")));
        command.addAll(List.of("-genkeypair -keyalg EC -dname CN=localhost -ext SAN=dns:localhost".split(" ")));
        command.addAll(List.of("-alias", "server", "-storepass", "secret", "-keystore", file));
        Program.run(command.toArray()).succeeded();
        KeyStore store = KeyStore.getInstance(file.toFile(), "secret".toCharArray());
        X509Certificate certificate = (X509Certificate) store.getCertificate("server");
        writePem(broker.folder().resolve("server.pem"), "CERTIFICATE", certificate.getEncoded());
        writePem(
                broker.folder().resolve("server.key"),
                "PRIVATE KEY",
                store.getKey("server", "secret".toCharArray()).getEncoded());
        broker.listener("tls = { certificate = \"server.pem\", key = \"server.key\" }");
        TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
        trust.init(store);
        return (X509TrustManager) trust.getTrustManagers()[0];
    }

    private static void writePem(Path file, String kind, byte[] content) throws IOException {
        String base64 = Base64.getMimeEncoder().encodeToString(content);
        Files.writeString(file, "-----BEGIN " + kind + "-----\n" + base64 + "\n-----END " + kind + "-----\n");
    }

    private static WebSocket webSocket(BlockingQueue<String> frames) {
        WebSocket.Listener listener = new WebSocket.Listener() {
            private final StringBuilder frame = new StringBuilder();

            @Override
            public CompletionStage<?> onText(WebSocket socket, CharSequence part, boolean last) {
                frame.append(part);
                if (last) {
                    frames.add(frame.toString());
                    frame.setLength(0);
                }
                socket.request(1);
                return null;
            }
        };
        return HttpClient.newHttpClient()
                .newWebSocketBuilder()
                .subprotocols("xmpp")
                .buildAsync(URI.create("ws://" + Broker.HOST + ":" + BROKER.port()), listener)
                .join();
    }

    /** Parses each frame as a document of its own. */
    private static void readRoots(BlockingQueue<String> frames, int count, List<String> roots) throws Exception {
        for (int i = 0; i < count; i++) {
            String frame = frames.poll(30, TimeUnit.SECONDS);
            assertThat(frame).as("a frame after %s", roots).isNotNull();
            Element root = DocumentBuilderFactory.newDefaultNSInstance()
                    .newDocumentBuilder()
                    .parse(new ByteArrayInputStream(frame.getBytes(UTF_8)))
                    .getDocumentElement();
            roots.add(root.getLocalName() + " " + root.getNamespaceURI());
        }
    }

    private static String inClientNamespace(String query) {
        return query.replace("<iq ", "<iq xmlns='jabber:client' ");
    }
}
