package io.dragoman.interop.tls;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.dragoman.interop.support.Broker;
import io.dragoman.interop.support.Program;
import io.dragoman.interop.support.RawSocket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Files that are locked with a password, clients' certificates and the admin port, with openssl's files and clients. */
@Tag("system")
class CertificatesTest {
    private static final String MAKE_FILES = """
            set -e; cd "$1"
            key() { openssl genpkey -algorithm EC -pkeyopt ec_paramgen_curve:P-256 -out "$1.key"; }
            issue() {
              key "$1"
              openssl req -x509 -key "$1.key" -subj "/O=x/CN=$1" -CA "$2.pem" -CAkey "$2.key" -out "$1.pem" "${@:3}"
            }
            for name in root foreign; do key $name; openssl req -x509 -key $name.key -subj /CN=$name -out $name.pem; done
            issue middle root
            issue server middle -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:false
            issue dev7 root -addext basicConstraints=CA:false
            key stranger
            openssl req -x509 -key stranger.key -subj /CN=dev7 -CA foreign.pem -CAkey foreign.key -out stranger.pem
            issue dev8 root -addext basicConstraints=CA:false
            cp root.pem clients.pem
            cat server.pem middle.pem > chain.pem
            openssl pkey -in server.key -aes256 -passout pass:sesame -out locked.key
            openssl pkcs12 -export -in chain.pem -inkey server.key -passout pass:sesame -out server.p12
            """;

    private static final int REQUIRES_CERTIFICATE = 0;
    private static final int ASKS_FOR_CERTIFICATE = 1;

    @TempDir
    static Path folder;

    private static Broker broker;

    @BeforeAll
    static void start() {
        Program.run("bash", "-c", MAKE_FILES, "bash", folder).succeeded();
        broker = new Broker()
                .listener("tls = { keystore = '%1$s/server.p12', password = 'sesame', client_ca = '%1$s/root.pem' }"
                        .formatted(folder))
                .config("""
                        tls = { keystore = '%1$s/server.p12', password = 'sesame' }
                        [[listener]]
                        bind = "127.0.0.1:0"
                        [listener.tls]
                        certificate = '%1$s/chain.pem'
                        key = '%1$s/locked.key'
                        password = 'sesame'
                        client_ca = '%1$s/clients.pem'
                        client_certificate = 'optional'
                        [auth]
                        allow_anonymous = true
                        [[auth.user]]
                        name = 'dev7'
                        roles = ['devices']
                        [[auth.rule]]
                        role = 'devices'
                        allow = ['send']
                        match = 'topic://{user}'
                        [[auth.rule]]
                        role = 'anonymous'
                        allow = ['send']
                        match = 'topic://dev7'
                        """.formatted(folder))
                .start();
    }

    @AfterAll
    static void stop() {
        assertThat(broker.log()).doesNotContain("sesame");
        broker.close();
    }

    @Test
    void onlyACertificateFromTheAuthorityGetsIn() {
        assertThat(publish(REQUIRES_CERTIFICATE, "dev7")).isZero();
        assertThat(publish(REQUIRES_CERTIFICATE, "stranger")).isNotZero();
        broker.awaitLog("its certificate is not valid under client_ca");
        assertThat(publish(REQUIRES_CERTIFICATE, null)).isNotZero();
        broker.awaitLog("it showed no certificate from client_ca");
    }

    @Test
    void theCertificatesNameIsTheUser() {
        assertThat(publish(REQUIRES_CERTIFICATE, "dev8")).isNotZero();
        broker.awaitLog("dev8");
    }

    @Test
    void anOptionalCertificateMayBeMissingAndIsForeignUntilAReloadAddsItsAuthority() {
        assertThat(publish(ASKS_FOR_CERTIFICATE, null)).isZero();
        assertThat(publish(ASKS_FOR_CERTIFICATE, "stranger")).isNotZero();

        Program.run("bash", "-c", "cd $0 && cat foreign.pem >> clients.pem && kill -HUP $1", folder, broker.pid())
                .succeeded();
        await().atMost(Duration.ofMinutes(1)).until(() -> publish(ASKS_FOR_CERTIFICATE, "stranger") == 0);
    }

    @Test
    void theAdminPortSpeaksOnlyHttps() {
        String address = Broker.HOST + ":" + broker.adminPort();
        String request = "GET /healthz HTTP/1.1\r\nHost: " + address + "\r\nConnection: close\r\n\r\n";
        Program https = Program.start(
                "openssl",
                "s_client",
                "-quiet",
                "-verify_return_error",
                "-CAfile",
                folder.resolve("root.pem"),
                address);
        assertThat(https.input(request).awaitExit().stdout()).startsWith("HTTP/1.1 200");

        try (RawSocket plain = new RawSocket(broker.adminPort())) {
            assertThat(plain.sendText(request).awaitClose()).asString().doesNotContain("HTTP");
        }
        broker.awaitLog("Closed a connection to the admin port: it sent plain text where TLS was due");
    }

    private static int publish(int listener, String identity) {
        String ready = broker.log().substring(broker.log().indexOf("Dragoman ready"));
        String port = Pattern.compile(":(\\d+)")
                .matcher(ready)
                .results()
                .toList()
                .get(listener)
                .group(1);
        List<Object> command = List.of(
                "mosquitto_pub",
                "-h",
                Broker.HOST,
                "-p",
                port,
                "--cafile",
                folder.resolve("root.pem"),
                "-q",
                1,
                "-t",
                "dev7",
                "-n");
        List<Object> proof = identity == null
                ? List.of()
                : List.of("--cert", folder.resolve(identity + ".pem"), "--key", folder.resolve(identity + ".key"));
        return Program.run(Stream.concat(command.stream(), proof.stream()).toArray())
                .exitCode();
    }
}
