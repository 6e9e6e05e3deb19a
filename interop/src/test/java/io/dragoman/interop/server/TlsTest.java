package io.dragoman.interop.server;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import io.dragoman.interop.support.Broker;
import io.dragoman.interop.support.Program;
import io.dragoman.interop.support.RawSocket;
import jakarta.jms.JMSContext;
import java.io.InputStream;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.security.cert.CertificateFactory;
import java.util.List;
import java.util.regex.Pattern;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManagerFactory;
import org.apache.qpid.jms.JmsConnectionFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Listeners with the files that openssl writes. Clients trust only the root, so the broker must send its chain. */
@Tag("system")
class TlsTest {
    private static final String MAKE_FILES = """
            set -e; cd "$1"
            issue() {
              openssl req -x509 -key "$1.key" -subj "/CN=$1" -CA "$2.pem" -CAkey "$2.key" -out "$1.pem" "${@:3}"
            }
            for name in root middle; do openssl ecparam -name prime256v1 -genkey -out $name.key; done
            openssl req -x509 -key root.key -subj /CN=root -out root.pem
            issue middle root
            openssl genrsa -out rsa-pkcs8.key 2048
            openssl genrsa -traditional -out rsa-pkcs1.key 2048
            openssl genpkey -algorithm EC -pkeyopt ec_paramgen_curve:P-256 -out ec-pkcs8.key
            openssl ecparam -name secp384r1 -genkey -out ec-sec1.key
            for name in rsa-pkcs8 rsa-pkcs1 ec-pkcs8 ec-sec1; do
              issue $name middle -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:false
              openssl x509 -in $name.pem -text | cat - middle.pem | sed 's/$/\\r/' > $name.chain
            done
            """;
    private static final List<String> FORMS = List.of("rsa-pkcs8", "rsa-pkcs1", "ec-pkcs8", "ec-sec1");

    @TempDir
    static Path folder;

    private static Broker broker;
    private static SSLContext trustingTheRoot;

    @BeforeAll
    static void start() throws Exception {
        Program.run("bash", "-c", MAKE_FILES, "bash", folder).succeeded();
        StringBuilder others = new StringBuilder();
        for (String form : FORMS.subList(1, FORMS.size())) {
            others.append("[[listener]]\nbind = \"127.0.0.1:0\"\n").append(tls(form));
        }
        broker = new Broker()
                .listener(tls(FORMS.get(0)))
                .config(others.toString())
                .start();

        KeyStore roots = KeyStore.getInstance("PKCS12");
        roots.load(null);
        try (InputStream root = Files.newInputStream(folder.resolve("root.pem"))) {
            roots.setCertificateEntry(
                    "root", CertificateFactory.getInstance("X.509").generateCertificate(root));
        }
        TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
        trust.init(roots);
        trustingTheRoot = SSLContext.getInstance("TLS");
        trustingTheRoot.init(null, trust.getTrustManagers(), null);
    }

    @AfterAll
    static void stop() {
        broker.close();
    }

    @ParameterizedTest
    @CsvSource({"0, TLSv1.3", "1, TLSv1.2", "2, TLSv1.2", "3, TLSv1.3"})
    void eachFormOfKeyServes(int form, String version) throws Exception {
        try (SSLSocket socket = connect(port(form))) {
            socket.setEnabledProtocols(new String[] {version});
            socket.getOutputStream().write(Mqtt.CONNECT);
            assertThat(socket.getInputStream().readNBytes(4)).isEqualTo(Mqtt.CONNACK);
            assertThat(socket.getSession().getPeerPrincipal().getName()).isEqualTo("CN=" + FORMS.get(form));
        }
    }

    @ParameterizedTest
    @CsvSource({"amqps", "amqpwss"})
    void mosquittoReachesQpidJms(String scheme) {
        String body = "x".repeat(100_000);
        Program.run(
                        "mosquitto_pub",
                        "-h",
                        Broker.HOST,
                        "-p",
                        broker.port(),
                        "--cafile",
                        folder.resolve("root.pem"),
                        "-q",
                        1,
                        "-t",
                        "$queue/" + scheme,
                        "-m",
                        body)
                .succeeded();
        JmsConnectionFactory factory = new JmsConnectionFactory(scheme + "://" + Broker.HOST + ":" + broker.port());
        factory.setSslContext(trustingTheRoot);
        try (JMSContext jms = factory.createContext()) {
            assertThat(jms.createConsumer(jms.createQueue(scheme)).receiveBody(byte[].class, 30_000))
                    .asString()
                    .isEqualTo(body);
        }
    }

    @Test
    void stompIsServedToo() throws Exception {
        try (Socket socket = connect(broker.port())) {
            socket.getOutputStream().write("CONNECT\naccept-version:1.2\nhost:a\n\n\0".getBytes(US_ASCII));
            assertThat(socket.getInputStream().readNBytes(9)).asString().isEqualTo("CONNECTED");
        }
    }

    @Test
    void aPlainClientIsClosedWithoutAnAnswer() {
        try (RawSocket socket = broker.socket()) {
            assertThat(socket.send(Mqtt.CONNECT).awaitClose()).isEmpty();
        }
        broker.awaitLog("it spoke mqtt in plain text, and this port needs TLS");
    }

    private static String tls(String form) {
        return "tls = { certificate = \"%s.chain\", key = \"%1$s.key\" }\n".formatted(folder.resolve(form));
    }

    /** The ready line gives the listeners' ports in the file's order. */
    private static int port(int listener) {
        String ready = broker.log().substring(broker.log().indexOf("Dragoman ready"));
        return Integer.parseInt(Pattern.compile(":(\\d+)")
                .matcher(ready)
                .results()
                .toList()
                .get(listener)
                .group(1));
    }

    private static SSLSocket connect(int port) throws Exception {
        return (SSLSocket) trustingTheRoot.getSocketFactory().createSocket(Broker.HOST, port);
    }
}
