package io.dragoman.kernel;

import static io.dragoman.kernel.TestKernel.message;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class FlowTest {
    private static final String KILOBYTE = "x".repeat(1000);

    private final TestKernel kernel = new TestKernel();

    @Test
    void aFullSocketStopsItsOwnDeliveriesAndNobodyElses() {
        kernel.memoryBytes = 256 << 10;
        TestClient stalled = kernel.start().connect();
        Inbox behind = stalled.consume("topic://t");
        Inbox prompt = kernel.connect().consume("topic://t");
        stalled.socketFull = true;
        TestClient sender = kernel.connect();
        List<String> sent = IntStream.range(0, 3000).mapToObj(i -> i + KILOBYTE).toList();
        sent.forEach(text -> sender.send(message("topic://t", text).persistent(false)));

        assertThat(prompt.acceptAll()).isEqualTo(sent);
        assertThat(behind.texts().size()).isLessThan(100);
        assertThat(kernel.disk.totalBytes()).as("the rest is spooled").isGreaterThan(2_500_000);
        stalled.drainSocket();
        assertThat(behind.acceptAll()).isEqualTo(sent);
    }

    @Test
    void whatWasOnlySpooledDoesNotSurviveARestartOrKeepTheDisk() {
        kernel.memoryBytes = 64 << 10;
        TestClient sender = kernel.start().connect();
        for (int i = 0; i < 1000; i++) {
            sender.send(message("queue://q", KILOBYTE).persistent(false));
        }
        sender.send("queue://q", "persistent");
        kernel.cutPowerAndRestart().advance(Duration.ofSeconds(2));

        assertThat(kernel.disk.segments()).hasSize(1);
        assertThat(kernel.drain("queue://q")).containsExactly("persistent");
    }

    @Test
    void aSenderThatOutrunsTheDiskIsNotReadUntilItCatchesUp() {
        TestClient sender = kernel.start().connect();
        kernel.writerPaused = true;
        int sent = 0;
        while (!sender.inputHeld && sent < 10_000) {
            sender.send(message("queue://q", KILOBYTE));
            sent++;
        }
        assertThat(sent).isBetween(1000, 2100);

        kernel.writerPaused = false;
        kernel.runUntilIdle();
        assertThat(sender.inputHeld).isFalse();
    }

    @Test
    void answersKeepTheOrderOfTheirRequestsAndOthersAreNotHeldUp() {
        TestClient client = kernel.start().connect();
        kernel.writerPaused = true;
        TestClient.Result stored = client.send(message("queue://q", "x"));
        TestClient.Result behindIt = client.send(message("topic://t", "x").persistent(false));

        assertThat(List.of(stored.answered, behindIt.answered)).containsOnly(false);
        assertThat(kernel.connect().send(message("topic://t", "x")).succeeded()).isTrue();
        kernel.writerPaused = false;
        kernel.runUntilIdle();
        assertThat(List.of(stored.succeeded(), behindIt.succeeded())).containsOnly(true);
    }
}
