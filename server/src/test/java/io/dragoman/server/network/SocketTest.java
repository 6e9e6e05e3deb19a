package io.dragoman.server.network;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.dragoman.server.CapturedLog;
import io.dragoman.server.config.Limits;
import io.dragoman.server.config.Listener;
import io.netty.channel.Channel;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What only a real socket shows: congestion, half-closing and resets. The build runs it on epoll and on NIO. */
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class SocketTest {
    /** More than the system buffers for a connection. */
    private static final int FLOOD_BYTES = 24 << 20;

    @RegisterExtension
    final CapturedLog log = new CapturedLog();

    private final LineProtocol protocol = new LineProtocol();
    private final ScriptedSession session = new ScriptedSession();
    private final Socket client = new Socket();
    private EventLoops threads;
    private Ports ports;
    private InetSocketAddress address;

    @BeforeEach
    void connect() throws Exception {
        threads = EventLoops.create();
        ports = new Ports(threads, loop -> session, new Limits(1000, Duration.ofMinutes(1)));
        address = ports.openListener(
                Listener.at(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0)), List.of(protocol));
        client.setReceiveBufferSize(64 << 10);
        client.connect(address);
    }

    @AfterEach
    void stop() throws IOException {
        client.close();
        ports.close();
        threads.close();
    }

    @Test
    void aClientThatSendsAheadAndHalfClosesLosesNothingAndGetsItsAnswers() throws Exception {
        send("line\nhello\n" + "note n\n".repeat(5000) + "echo done\n");
        client.shutdownOutput();
        grantSession();
        assertThat(readToEnd()).isEqualTo("welcome\ndone\n");
        assertThat(protocol.notes).hasSize(5001).endsWith("n", "inactive");
        assertThat(log.lines()).isEmpty();
    }

    @Test
    void aClientThatSendsAheadAndVanishesLosesNothingThoughItsAnswersCannotBeSent() throws Exception {
        send("line\nhello\n" + "echo e\nnote n\n".repeat(2000));
        client.close();
        grantSession();
        await(() -> session.closed);
        assertThat(protocol.notes).hasSize(2001).endsWith("n", "inactive");
        assertThat(log.lines()).isEmpty();
    }

    @Test
    void aResetIsNotLogged() throws Exception {
        openSession();
        client.setSoLinger(true, 0);
        client.close();
        await(() -> !channel().isOpen());
        assertThat(session.closed).isTrue();
        assertThat(log.lines()).isEmpty();
    }

    @Test
    void theKernelHearsOfCongestionAndOfItsEnd() throws Exception {
        openSession();
        assertThat(onLoop(session.wire::congested)).isFalse();
        send("fill " + FLOOD_BYTES + "\n");
        await(() -> onLoop(session.wire::congested));
        assertThat(session.drains).hasValue(0);

        client.getInputStream().skipNBytes(FLOOD_BYTES);
        await(() -> session.drains.get() == 1);
        assertThat(onLoop(session.wire::congested)).isFalse();
    }

    @Test
    void aClientThatIsBehindOnOneLargeDeliveryIsStillRead() throws Exception {
        openSession();
        send("fill " + FLOOD_BYTES + "\n");
        await(() -> onLoop(session.wire::congested));
        for (int round = 1; round <= 3; round++) {
            send("echo e\nnote n\n");
            int expected = round;
            await(() -> protocol.notes.size() == expected);
        }
        client.getInputStream().skipNBytes(FLOOD_BYTES);
        assertThat(read(6)).isEqualTo("e\ne\ne\n");
    }

    @Test
    void aClientThatDoesNotReadItsAnswersIsNotReadUntilItDoes() throws Exception {
        openSession();
        String answer = "e".repeat(1023) + "\n";
        int requests = FLOOD_BYTES / answer.length();
        CompletableFuture<Void> flood = sendInBackground(("echo " + answer).repeat(requests));
        await(() -> !channel().config().isAutoRead());
        long waitingBytes = onLoop(() -> channel().unsafe().outboundBuffer().totalPendingWriteBytes());
        assertThat(waitingBytes).isLessThan(Output.MAX_UNREAD_BYTES + (1 << 20));

        assertThat(read(FLOOD_BYTES).equals(answer.repeat(requests))).isTrue();
        flood.join();
    }

    @Test
    void aHoldOutlastsADecodersWishForMore() throws Exception {
        openSession();
        onLoop(() -> {
            session.wire.holdInput(true);
            return channel().read();
        });
        Channel held = channel();
        send("note held\n");
        try (Socket marker = new Socket(address.getAddress(), address.getPort())) {
            marker.getOutputStream().write("line\nnote marker\n".getBytes(US_ASCII));
            await(() -> protocol.notes.contains("marker"));
            assertThat(protocol.notes).containsExactly("marker");
            held.eventLoop().execute(() -> session.wire.holdInput(false));
            await(() -> protocol.notes.contains("held"));
        }
    }

    @Test
    void lastWordsReachAClientThatIsStillSending() throws Exception {
        openSession();
        send("echo sorry\nnonsense\n" + "x".repeat(FLOOD_BYTES));
        assertThat(readToEnd()).isEqualTo("sorry\n");
        assertThat(log.lines())
                .containsExactly("Closed the line connection from 127.0.0.1:" + client.getLocalPort()
                        + ": unknown command nonsense");
    }

    @Test
    void closingSendsAllThatWasWrittenFirst() throws Exception {
        openSession();
        send("fill " + FLOOD_BYTES + "\n");
        await(() -> onLoop(session.wire::congested));
        send("echo last\nquit\n");
        await(() -> session.closed);
        client.getInputStream().skipNBytes(FLOOD_BYTES);
        assertThat(readToEnd()).isEqualTo("last\n");
    }

    @Test
    void closingDoesNotWaitForeverForAClientThatDoesNotRead() throws Exception {
        openSession();
        send("fill " + FLOOD_BYTES + "\nquit\n");
        assertThat(channel().closeFuture().await(30, TimeUnit.SECONDS)).isTrue();
    }

    @Test
    void stoppingSaysGoodbyeAndClosesTheSocket() throws Exception {
        openSession();
        ports.close();
        assertThat(readToEnd()).isEqualTo("ended SHUTTING_DOWN\n");
        assertThat(session.closed).isTrue();
        assertThat(channel().isOpen()).isFalse();
    }

    @Test
    void aTakenPortIsExplained() {
        assertThatThrownBy(() -> ports.openListener(Listener.at(address), List.of()))
                .hasMessageStartingWith("cannot listen on 127.0.0.1:" + address.getPort() + ": Address already in use");
    }

    private void openSession() throws Exception {
        send("line\nhello\n");
        grantSession();
        assertThat(read(8)).isEqualTo("welcome\n");
    }

    private void grantSession() {
        await(() -> session.wire != null);
        channel().eventLoop().execute(session::grant);
    }

    private Channel channel() {
        return protocol.latest.pipeline().channel();
    }

    private <T> T onLoop(Callable<T> question) throws Exception {
        return channel().eventLoop().submit(question).get();
    }

    private void send(String text) throws IOException {
        client.getOutputStream().write(text.getBytes(US_ASCII));
    }

    private CompletableFuture<Void> sendInBackground(String text) {
        return CompletableFuture.runAsync(() -> {
            try {
                send(text);
            } catch (IOException failed) {
                throw new AssertionError(failed);
            }
        });
    }

    private String read(int bytes) throws IOException {
        return new String(client.getInputStream().readNBytes(bytes), US_ASCII);
    }

    private String readToEnd() throws IOException {
        return new String(client.getInputStream().readAllBytes(), US_ASCII);
    }

    private static void await(Callable<Boolean> condition) {
        Awaitility.await()
                .atMost(Duration.ofSeconds(30))
                .pollInterval(Duration.ofMillis(5))
                .until(condition);
    }
}
