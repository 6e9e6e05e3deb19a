package io.dragoman.interop.nats;

import static io.dragoman.interop.nats.Clients.publish;
import static io.dragoman.interop.nats.Clients.subscribe;
import static io.dragoman.interop.nats.Clients.texts;
import static org.assertj.core.api.Assertions.assertThat;

import io.dragoman.interop.access.Users;
import io.dragoman.interop.support.Broker;
import io.dragoman.interop.support.OptionalPlugins;
import io.dragoman.interop.support.Program;
import io.dragoman.interop.support.RawSocket;
import io.nats.client.Connection;
import io.nats.client.Options;
import io.nats.client.Subscription;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SecurityTest {
    private static final int NATS_WITH_TLS = 3;
    private static final int ALL_WITH_TLS = 4;

    private static Broker broker;
    private static SSLContext trust;

    @RegisterExtension
    final Clients clients = new Clients();

    @BeforeAll
    static void start(@TempDir Path folder) throws Exception {
        Path keys = folder.resolve("keys.p12");
        Path keytool = Path.of(System.getProperty("java.home"), "bin", "keytool");
        Program.run(
                        keytool,
                        "-genkeypair",
                        "-keyalg",
                        "EC",
                        "-dname",
                        "CN=broker",
                        "-ext",
                        "san=ip:" + Broker.HOST,
                        "-keystore",
                        keys,
                        "-storepass",
                        Users.PASSWORD)
                .succeeded();
        TrustManagerFactory trusted = TrustManagerFactory.getInstance("PKIX");
        trusted.init(KeyStore.getInstance(keys.toFile(), Users.PASSWORD.toCharArray()));
        trust = SSLContext.getInstance("TLS");
        trust.init(null, trusted.getTrustManagers(), null);

        String listener = "[[listener]]\nbind = '127.0.0.1:0'\ntls = { keystore = '%s', password = '%s' }\n"
                .formatted(keys, Users.PASSWORD);
        broker = OptionalPlugins.broker(listener + "protocols = ['nats']\n" + listener + Users.user("ada", "staff")
                        + Users.rule("staff", "topic://open.>"))
                .start();
    }

    @AfterAll
    static void stop() {
        broker.close();
    }

    // After a refusal, jnats waits out its whole timeout for connecting.
    @ParameterizedTest
    @CsvSource({"ada, wrong", ","})
    void aWrongLoginOrNoneIsRefused(String user, String password) throws InterruptedException {
        ExecutorService thread = Executors.newSingleThreadExecutor();
        try {
            thread.submit(() -> clients.connect(
                    url("nats", OptionalPlugins.NATS),
                    options -> user == null ? options : options.userInfo(user, password)));

            assertThat(clients.nextError()).isEqualTo("Authorization Violation");
        } finally {
            thread.shutdownNow();
        }
    }

    @Test
    void whatNoRuleAllowsIsRefusedAndTheConnectionGoesOn() throws Exception {
        Connection client = clients.connect(url("nats", OptionalPlugins.NATS), SecurityTest::asAda);
        subscribe(client, ">", null);
        assertThat(clients.nextError()).startsWith("Permissions Violation for Subscription to \">\"");
        publish(client, "closed", "x");
        assertThat(clients.nextError()).startsWith("Permissions Violation for Publish to \"closed\"");

        Subscription allowed = subscribe(client, "open.>", null);
        publish(client, "open.a", "x");
        assertThat(texts(allowed, 1)).containsExactly("x");
    }

    @ParameterizedTest
    @CsvSource({"tls, " + NATS_WITH_TLS + ", ''", "wss, " + ALL_WITH_TLS + ", /nats"})
    void aClientIsServedOverTls(String scheme, int listener, String path) throws Exception {
        Connection client = clients.connect(
                url(scheme, listener) + path, options -> asAda(options).sslContext(trust));
        Subscription subscription = subscribe(client, "open." + scheme, null);
        publish(client, "open." + scheme, "secret");

        assertThat(texts(subscription, 1)).containsExactly("secret");
    }

    @Test
    void aLoginInPlainTextIsNotTakenWhereTlsIsDue() {
        try (RawSocket socket = new RawSocket(broker.port(NATS_WITH_TLS))) {
            socket.sendText("CONNECT {\"user\":\"ada\",\"pass\":\"" + Users.PASSWORD + "\"}\r\nPING\r\n");

            assertThat(new String(socket.awaitClose(), StandardCharsets.ISO_8859_1))
                    .contains("\"tls_required\":true")
                    .doesNotContain("+OK", "PONG");
        }
        broker.awaitLog("it sent plain text where TLS was due");
    }

    private static Options.Builder asAda(Options.Builder options) {
        return options.userInfo("ada", Users.PASSWORD);
    }

    private static String url(String scheme, int listener) {
        return scheme + "://" + Broker.HOST + ":" + broker.port(listener);
    }
}
