package io.dragoman.server.network;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.dragoman.server.config.Configuration;
import io.dragoman.server.config.Listener;
import java.io.IOException;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import javax.net.ssl.SSLHandshakeException;
import javax.net.ssl.SSLSocket;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** TLS keeps the promises of plain TCP, and lets no plain text in. Beside NIO, the build takes the JDK's engine. */
class TlsOnSocketTest extends SocketContract {
    private static SelfSigned certificate;

    @BeforeAll
    static void createCertificate(@TempDir Path folder) throws Exception {
        certificate = SelfSigned.createIn(folder);
    }

    @Override
    Listener listener() {
        return certificate.listener();
    }

    @Override
    Streams open(Socket socket) throws IOException {
        SSLSocket secure = (SSLSocket) certificate.clients().createSocket(socket, "localhost", 0, true);
        secure.startHandshake();
        return new Streams(secure.getInputStream(), secure.getOutputStream(), socket::shutdownOutput);
    }

    @Test
    void whatComesBeforeCloseNotifyIsHandledThoughTheClientIsGone() throws Exception {
        try (Socket socket = newSocket()) {
            Streams secure = open(socket);
            secure.send("line\nhello\n" + "echo e\nnote n\n".repeat(2000));
            secure.out().close();
        }
        grantSession();
        await(() -> session.closed);
        assertThat(protocol.notes).hasSize(2001).endsWith("n", "inactive");
        assertThat(log.lines()).isEmpty();
    }

    @Test
    void newCertificatesServeNewConnectionsAndLeaveOpenOnesAlone(@TempDir Path folder) throws Exception {
        SelfSigned renewed = SelfSigned.createIn(folder);
        try (Socket before = newSocket();
                Socket distrusting = newSocket();
                Socket after = newSocket()) {
            Runnable commit = ports.prepareTls(renewed.configuration());
            Streams old = open(before);
            commit.run();

            assertThatThrownBy(() -> open(distrusting)).isInstanceOf(SSLHandshakeException.class);
            ((SSLSocket) renewed.clients().createSocket(after, "localhost", 0, true)).startHandshake();
            old.send("line\necho still here\n");
            assertThat(old.read(11)).isEqualTo("still here\n");
        }
    }

    @Test
    void aProtocolThatSpeaksFirstAndCannotStartTlsGreetsOnlyInsideIt() throws Exception {
        LineProtocol greeter = new LineProtocol();
        greeter.speaksFirst = true;
        Listener shared = listener();
        Listener alone = new Listener(shared.address(), List.of("line"), shared.origins(), shared.tls(), false, null);
        address = ports.openListener(alone, List.of(greeter));
        try (Socket socket = newSocket()) {
            assertThat(open(socket).read(6)).isEqualTo("hello\n");
        }
    }

    @Test
    void tlsCannotBeTurnedOffWithoutARestart(@TempDir Path folder) throws Exception {
        Path plain = Files.writeString(folder.resolve("c.toml"), "[[listener]]\nbind = '127.0.0.1:0'");
        assertThatThrownBy(() -> ports.prepareTls(Configuration.read(plain, Map.of(), Map.of())))
                .hasMessage("turning TLS off for 127.0.0.1:0 needs a restart");
    }

    @Test
    void aPlainClientNeverReachesAProtocolThatCannotStartTls() throws Exception {
        try (Socket socket = newSocket()) {
            plain(socket).send("line\nnote leaked\n");
            assertThat(socket.getInputStream().read()).isEqualTo(-1);
        }
        assertThat(protocol.latest).isNull();
        assertThat(log.lines())
                .singleElement()
                .asString()
                .endsWith("it spoke line in plain text, and this port needs TLS");
    }

    @Test
    void aPlainWebSocketIsToldToUseTls() throws Exception {
        protocol.startsTls = true;
        try (Socket socket = newSocket()) {
            plain(socket).send(Frames.REQUEST + "\r\n");
            assertThat(socket.getInputStream().readAllBytes())
                    .asString(US_ASCII)
                    .startsWith("HTTP/1.1 400 ")
                    .contains("wss://");
        }
    }

    @Test
    void aLoginSucceedsOnlyAfterStartTlsAndPlainTextSentAheadIsDropped() throws Exception {
        protocol.startsTls = true;
        try (Socket socket = newSocket()) {
            Streams plain = plain(socket);
            plain.send("line\nhello\nsecure\nnote injected\n");
            String answers = "refused: start TLS before logging in\nproceed\n";
            assertThat(plain.read(answers.length())).isEqualTo(answers);

            Streams secure = open(socket);
            secure.send("note encrypted\nhello\n");
            grantSession();
            assertThat(secure.read(8)).isEqualTo("welcome\n");
            assertThat(protocol.notes).containsExactly("encrypted");
        }
    }

    @Test
    void whatWasWrittenBeforeStartTlsStaysPlainOnACongestedSocket() throws Exception {
        protocol.startsTls = true;
        try (Socket socket = newSocket()) {
            Streams plain = plain(socket);
            plain.send("line\nfill " + FLOOD_BYTES + "\n");
            await(() -> protocol.latest != null && bytesWaitingForTheSocket() > 0);
            plain.send("secure\n");
            await(() -> !onLoop(protocol.latest.negotiation()::needsTls));
            plain.in().skipNBytes(FLOOD_BYTES);
            assertThat(plain.read(8)).isEqualTo("proceed\n");

            Streams secure = open(socket);
            secure.send("echo hidden\n");
            assertThat(secure.read(7)).isEqualTo("hidden\n");
        }
    }

    @Test
    void plainTextAfterStartTlsEndsTheConnectionAndIsNotLogged() throws Exception {
        protocol.startsTls = true;
        try (Socket socket = newSocket()) {
            Streams plain = plain(socket);
            plain.send("line\nsecure\n");
            assertThat(plain.read(8)).isEqualTo("proceed\n");
            plain.send("note password\n");
            plain.in().readAllBytes();
        }
        await(() -> !channel().isOpen());
        assertThat(protocol.notes).containsExactly("inactive");
        assertThat(log.lines()).singleElement().asString().endsWith(": it sent plain text where TLS was due");
    }

    @Test
    void aBrokenHandshakeIsOneLine() throws Exception {
        try (Socket socket = newSocket()) {
            plain(socket).send("\026\003\001\000\006\001\000\000\002xx");
            socket.getInputStream().readAllBytes();
        }
        assertThat(log.lines())
                .singleElement()
                .asString()
                .contains(": TLS failed: ", "may not trust the certificate")
                .doesNotContain("[trace");
    }

    private static Streams plain(Socket socket) throws IOException {
        return new Streams(socket.getInputStream(), socket.getOutputStream(), socket::shutdownOutput);
    }
}
