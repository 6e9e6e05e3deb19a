package io.dragoman.interop.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.dragoman.interop.support.Broker;
import io.dragoman.interop.support.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A broker that runs on what import-activemq made, with TLS and users, and the commands that log in to it. */
class ImportedBrokerTest {
    private static final String PASSWORD = "pass:wörd\\";
    private static final String XML = """
            <broker xmlns="http://activemq.apache.org/schema/core">
              <destinationInterceptors><virtualDestinationInterceptor><virtualDestinations>
                <compositeQueue name="in"><forwardTo><queue physicalName="out"/></forwardTo></compositeQueue>
              </virtualDestinations></virtualDestinationInterceptor></destinationInterceptors>
              <plugins>
                <simpleAuthenticationPlugin><users>
                  <authenticationUser username="ann" password="${secret}" groups="admin"/>
                </users></simpleAuthenticationPlugin>
                <authorizationPlugin><map><authorizationMap><authorizationEntries>
                  <authorizationEntry queue="in" write="admin"/>
                  <authorizationEntry queue="out" read="admin"/>
                </authorizationEntries></authorizationMap></map></authorizationPlugin>
              </plugins>
              <sslContext><sslContext keyStore="file:${activemq.conf}/broker.p12" keyStorePassword="for-a-test"/></sslContext>
              <transportConnectors><transportConnector uri="stomp+nio+ssl://localhost:0"/></transportConnectors>
            </broker>
            """;

    @TempDir
    static Path folder;

    private static Program broker;
    private static String listener;
    private static String admin;

    @BeforeAll
    static void start() throws IOException {
        keytool("-genkeypair", "-keyalg", "EC", "-dname", "CN=broker", "-ext", "SAN=ip:127.0.0.1");
        keytool("-exportcert", "-rfc", "-file", folder.resolve("ca.pem"));
        Files.writeString(folder.resolve("password"), PASSWORD + "\r\n");
        Path properties = Files.writeString(folder.resolve("credentials"), "secret=pass:w\\u00f6rd\\\\\n");
        Path xml = Files.writeString(folder.resolve("activemq.xml"), XML);
        String toml = Broker.command("import-activemq", xml, "--properties", properties)
                        .succeeded()
                + "[admin]\nbind = '127.0.0.1:0'\ntls = { keystore = 'broker.p12', password = 'for-a-test' }\n";
        broker = Broker.startCommand(
                "run", "--config", Files.writeString(folder.resolve("c.toml"), toml), "--data", folder.resolve("data"));
        Matcher ready = Pattern.compile("listening on (\\S+); admin on (\\S+);")
                .matcher(broker.awaitOutput("; protocols:").stdout());
        assertThat(ready.find()).isTrue();
        listener = ready.group(1);
        admin = ready.group(2);
    }

    @AfterAll
    static void stop() {
        broker.close();
    }

    @Test
    void aUserSendsThroughTheRouteAndSeesTheQueue() {
        asAnn("send", "queue://in", "hello", "--broker", listener).succeeded();
        assertThat(asAnn("queues", "--admin", admin).succeeded()).containsPattern("(?m)^out +1 ");
        assertThat(asAnn("receive", "queue://out", "--count", 1, "--raw", "--broker", listener)
                        .succeeded())
                .isEqualTo("hello");
    }

    @Test
    void whatNoRuleAllowsIsRefused() {
        Program.Result refused = asAnn("send", "queue://out", "hello", "--broker", listener);
        assertThat(refused.exitCode()).isEqualTo(1);
        assertThat(refused.stderr()).contains(listener + " refused", "queue://out");
    }

    @Test
    void aMissingLoginIsExplained() {
        Program.Result refused = Broker.command("queues", "--admin", admin, "--ca", folder.resolve("ca.pem"));
        assertThat(refused.exitCode()).isEqualTo(1);
        assertThat(refused.stderr()).contains("--user");
    }

    @Test
    void aCertificateForAnotherNameIsNotTrusted() {
        String otherName = listener.replace(Broker.HOST, "localhost");
        Program.Result refused = asAnn("send", "queue://in", "hello", "--broker", otherName);
        assertThat(refused.exitCode()).isEqualTo(4);
        assertThat(refused.stderr()).contains(otherName, "TLS failed");
    }

    private static Program.Result asAnn(Object... arguments) {
        Stream<Object> login = Stream.of(
                "--user", "ann", "--password-file", folder.resolve("password"), "--ca", folder.resolve("ca.pem"));
        return Broker.command(Stream.concat(Stream.of(arguments), login).toArray());
    }

    private static void keytool(Object... arguments) {
        Stream<Object> common = Stream.of(
                Path.of(System.getProperty("java.home"), "bin", "keytool"),
                "-keystore",
                folder.resolve("broker.p12"),
                "-storepass",
                "for-a-test");
        Program.run(Stream.concat(common, Stream.of(arguments)).toArray()).succeeded();
    }
}
