package io.dragoman.interop.xmpp;

import static io.dragoman.interop.xmpp.RawStream.ANONYMOUS;
import static io.dragoman.interop.xmpp.RawStream.HEADER;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.dragoman.interop.support.Broker;
import io.dragoman.interop.support.Program;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jivesoftware.smack.XMPPException;
import org.jivesoftware.smack.packet.StreamError;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** The handshake, bad input, and the ends of a stream. */
class StreamTest {
    @RegisterExtension
    static final Broker BROKER = new Broker().config("[plugin.xmpp]\nmax_stanza_size = \"100KB\"");

    private static final String LOGIN = RawStream.login(null, "r");
    private static final String SASL = "xmlns='urn:ietf:params:xml:ns:xmpp-sasl'";

    // Each character stands for one byte.
    static Stream<Arguments> faults() {
        return Stream.of(
                arguments("a DTD", "<?xml version='1.0'?><!DOCTYPE a [<!ENTITY e 'x'>]>" + HEADER, "restricted-xml"),
                arguments("an entity", LOGIN + "<message><body>&e;</body></message>", "restricted-xml"),
                arguments("a comment", LOGIN + "<message><!-- c --></message>", "restricted-xml"),
                arguments("an instruction", LOGIN + "<?php ?>", "restricted-xml"),
                arguments("bad UTF-8", LOGIN + "<message><body>\u00c3(</body></message>", "unsupported-encoding"),
                arguments("crossed tags", LOGIN + "<message><body></message>", "not-well-formed"),
                arguments("too large", LOGIN + "<message><body>" + "x".repeat(100 << 10), "policy-violation"),
                arguments(
                        "too large a login", HEADER + "<auth " + SASL + ">" + "A".repeat(64 << 10), "policy-violation"),
                arguments("too deep", LOGIN + "<message>" + "<a>".repeat(5000), "policy-violation"),
                arguments("too long an id", LOGIN + "<message id='" + "i".repeat(1025) + "'/>", "policy-violation"),
                arguments("a stanza before login", HEADER + "<message to='a@localhost'/>", "not-authorized"),
                arguments("binding before login", HEADER + RawStream.bind("r"), "not-authorized"),
                arguments("a stanza before binding", HEADER + ANONYMOUS + HEADER + "<presence/>", "not-authorized"),
                arguments("another domain", HEADER.replace("localhost", "other.example"), "host-unknown"),
                arguments("a server's stream", HEADER.replace("jabber:client", "jabber:server"), "invalid-namespace"),
                arguments("no stream", "<html>", "invalid-namespace"),
                arguments("no version", HEADER.replace("version='1.0'", ""), "unsupported-version"),
                arguments("no stanza", LOGIN + "<other/>", "unsupported-stanza-type"),
                arguments("loose text", LOGIN + "text", "bad-format"),
                arguments(
                        "too high a count",
                        LOGIN + "<enable xmlns='urn:xmpp:sm:3'/><a xmlns='urn:xmpp:sm:3' h='1'/>",
                        "undefined-condition"));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("faults")
    void badInputGetsItsStreamErrorAndCostsNobodyElse(String fault, String input, String condition) {
        try (RawStream bystander = RawStream.bound(BROKER, null, "r");
                RawStream stream = new RawStream(BROKER)) {
            stream.socket.send(input.getBytes(ISO_8859_1));

            assertThat(stream.streamError()).isEqualTo(condition);
            BROKER.awaitLog("xmpp connection from 127.0.0.1:" + stream.socket.localPort() + ": ");
            bystander.expectNothing();
        }
    }

    @Test
    void nothingExternalIsFetched() throws IOException {
        try (var server = ServerSocketChannel.open();
                RawStream stream = new RawStream(BROKER)) {
            server.bind(new InetSocketAddress(Broker.HOST, 0)).configureBlocking(false);
            String url = "http://" + Broker.HOST + ":" + server.socket().getLocalPort() + "/stream.dtd";

            assertThat(stream.send("<!DOCTYPE stream SYSTEM '" + url + "'>" + HEADER)
                            .streamError())
                    .isEqualTo("restricted-xml");
            assertThat(server.accept()).isNull();
        }
    }

    @Test
    void aConversationMayComeAByteAtATimeWithKeepAlivesBetween() {
        String conversation = "<?xml version='1.0'?>\n" + RawStream.login("bytes", "é") + " \n"
                + "<message to='bytes@localhost/é'><body>&#x1F321;温度<![CDATA[<]]></body></message> ";
        try (RawStream stream = new RawStream(BROKER)) {
            for (byte b : conversation.getBytes(UTF_8)) {
                stream.socket.send(new byte[] {b});
            }

            assertThat(stream.skipTo("message").body()).isEqualTo("🌡温度<");
        }
    }

    @Test
    void whatIsPublishedAheadOfAHangUpIsKept() {
        try (RawStream hasty = new RawStream(BROKER);
                RawStream reader = RawStream.bound(BROKER, null, "r").subscribe("queue://hasty")) {
            hasty.send(
                    RawStream.login("hasty", "r") + RawStream.publication("queue://hasty", RawStream.envelope("kept")));
            hasty.socket.shutdownOutput();

            assertThat(reader.next().body()).isEqualTo("kept");
        }
    }

    @Test
    void theClosingTagFollowsAnAnswerThatTakesSeveralSteps() {
        try (RawStream stream = RawStream.bound(BROKER, null, "r")) {
            stream.send("<iq type='get' id='nodes' to='pubsub.localhost'>"
                    + "<query xmlns='http://jabber.org/protocol/disco#items'/></iq></stream:stream>");

            assertThat(new String(stream.socket.awaitClose(), UTF_8)).contains("id='nodes'");
        }
    }

    @Test
    void theClosingTagFollowsTheAnswersThatAreOwed() {
        try (RawStream stream = RawStream.bound(BROKER, null, "r")) {
            stream.send(RawStream.publication("queue://owed", RawStream.envelope("x"))
                            .repeat(50) + "</stream:stream>");

            String rest = new String(stream.socket.awaitClose(), UTF_8);
            assertThat(rest.split("type='result'")).hasSize(51);
            assertThat(rest).endsWith("</iq></stream:stream>");
        }
    }

    static Stream<Arguments> badLogins() {
        return Stream.of(
                arguments("<auth " + SASL + " mechanism='DIGEST-MD5'/>", "invalid-mechanism"),
                arguments("<auth " + SASL + " mechanism='PLAIN'>!</auth>", "incorrect-encoding"),
                arguments("<response " + SASL + "/>", "malformed-request"),
                arguments("<abort " + SASL + "/>", "aborted"),
                arguments(RawStream.plain("alice"), "malformed-request"),
                arguments(RawStream.plain("\0a/b\0secret"), "not-authorized"),
                arguments(RawStream.plain("bob@localhost\0alice\0secret"), "invalid-authzid"));
    }

    @ParameterizedTest
    @MethodSource("badLogins")
    void aLoginMayFailTwiceButNotThrice(String login, String condition) {
        try (RawStream patient = new RawStream(BROKER).send(HEADER + login + login + ANONYMOUS);
                RawStream stubborn = new RawStream(BROKER).send(HEADER + login.repeat(3) + ANONYMOUS)) {
            assertThat(patient.skipTo("failure").condition()).isEqualTo(condition);
            assertThat(patient.next().condition()).isEqualTo(condition);
            assertThat(patient.next().name()).isEqualTo("success");
            assertThat(stubborn.streamError()).isEqualTo("policy-violation");
        }
    }

    @Test
    void aClientMayTakeTheLongWayThroughTheHandshake() {
        try (RawStream stream = new RawStream(BROKER)) {
            assertThat(stream.ask(HEADER).all("starttls")).isEmpty();
            assertThat(stream.ask("<auth " + SASL + " mechanism='PLAIN'/>").name())
                    .isEqualTo("challenge");
            String response = RawStream.base64("ÄNNE@localhost\0Änne\0secret");
            assertThat(stream.ask("<response " + SASL + ">" + response + "</response>")
                            .name())
                    .isEqualTo("success");
            stream.ask(HEADER);
            assertThat(stream.ask("<resume xmlns='urn:xmpp:sm:3' previd='x' h='0'/>")
                            .condition())
                    .isEqualTo("feature-not-implemented");
            assertThat(stream.ask(RawStream.bind("a&#10;b")).condition()).isEqualTo("bad-request");

            assertThat(stream.succeed(RawStream.bind("")).first("jid").text()).matches("änne@localhost/.+");
            stream.succeed("<iq type='set' id='s'><session xmlns='urn:ietf:params:xml:ns:xmpp-session'/></iq>");
        }
    }

    @Test
    void aNewConnectionTakesItsResourceFromTheOldOne() throws Exception {
        try (Smack old = Smack.as(BROKER, "twice", "desk");
                Smack fresh = Smack.as(BROKER, "twice", "desk");
                RawStream writer = RawStream.bound(BROKER, null, "r")) {
            var error = (XMPPException.StreamErrorException) old.failure.get(30, TimeUnit.SECONDS);
            writer.send("<message to='twice@localhost/desk'><body>hello</body></message>");

            assertThat(error.getStreamError().getCondition()).isEqualTo(StreamError.Condition.conflict);
            assertThat(fresh.next().body()).isEqualTo("hello");
        }
    }

    @Test
    void theDomainAndTheIdleTimeoutAreSettingsAndStoppingIsAnnounced() {
        String login = LOGIN.replace("localhost", "chat.example");
        try (Broker broker = new Broker()
                        .config("[plugin.xmpp]\ndomain = \"Chat.Example\"\nidle_timeout = \"3s\"")
                        .start();
                RawStream silent = new RawStream(broker).send(login)) {
            assertThat(silent.skipTo("iq").first("jid").text()).endsWith("@chat.example/r");
            assertThat(silent.next().all("ping")).hasSize(1);
            assertThat(silent.streamError()).isEqualTo("connection-timeout");

            try (RawStream last = new RawStream(broker).send(login)) {
                last.skipTo("iq");
                broker.stop();
                assertThat(last.streamError()).isEqualTo("system-shutdown");
            }
        }
    }

    @Test
    void aDomainThatIsNoneIsRefused(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("bad.toml"), "[plugin.xmpp]\ndomain = \"me@here\"\n");

        Program.Result result = Broker.command("check", file);

        assertThat(result.exitCode()).isEqualTo(2);
        assertThat(result.stderr()).contains("bad.toml:2", "\"me@here\" is not a domain name");
    }
}
