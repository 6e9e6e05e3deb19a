package io.dragoman.kernel;

import static io.dragoman.api.message.Assurance.EXACTLY_ONCE;
import static io.dragoman.kernel.TestClient.options;
import static io.dragoman.kernel.TestKernel.message;
import static io.dragoman.kernel.TestKernel.policy;
import static org.assertj.core.api.Assertions.assertThat;

import io.dragoman.api.session.Completion;
import io.dragoman.kernel.policy.Setting;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class CheckpointTest {
    private static final String SUFFIX = ".checkpoint";
    private static final int MESSAGES = 20_000;

    private final TestKernel kernel = new TestKernel();

    @Test
    void aStartReadsTheCheckpointAndWhatFollowsIt() throws IOException {
        fill();
        long with = bytesReadByAStart();
        deleteCheckpoint();
        long without = bytesReadByAStart();

        assertThat(with).isLessThan(without / 2);
        assertThat(kernel.disk.endingIn(SUFFIX)).as("rebuilt").hasSize(1);
        assertWhole();
    }

    @Test
    void aDamagedCheckpointCostsNothingButTime() {
        fill();
        byte[] checkpoint = kernel.disk.bytes(kernel.disk.endingIn(SUFFIX).get(0));
        checkpoint[checkpoint.length / 2] ^= 1;

        assertWhole();
    }

    @Test
    void aCheckpointWithAnotherSaltIsIgnored() {
        fill();
        String name = kernel.disk.endingIn(SUFFIX).get(0);
        kernel.disk.bytes(name)[21] ^= 1;

        assertWhole();
    }

    @Test
    void theCheckpointGoesWithTheBacklog() {
        fill();
        kernel.drain("queue://q");
        kernel.advance(Duration.ofSeconds(2));

        assertThat(kernel.disk.endingIn(SUFFIX)).isEmpty();
    }

    @Test
    void packedMessagesStillExpireAndShowThatTheyMayHaveBeenHandedOut() {
        kernel.policies = List.of(policy("queue://q").with(Setting.TTL, Duration.ofMinutes(1)));
        fill();
        Inbox one = kernel.cutPowerAndRestart().connect().consume(options("queue://q"), 1);
        assertThat(one.take().delivery().firstTime()).isFalse();
        one.close();
        kernel.advance(Duration.ofMinutes(2));

        assertThat(kernel.queue("q").expired()).isEqualTo(MESSAGES);
    }

    @Test
    void whatASessionThatIsNotKeptHadReceivedIsNotReceivedForTheNextClient() {
        TestClient first = kernel.start().connect().subscribe("queue://once", EXACTLY_ONCE);
        first.send(message("queue://once", "x").assurance(EXACTLY_ONCE));
        first.ask(first.inbox.take().delivery()::markReceived);
        IntStream.range(0, 300).forEach(i -> first.send("queue://q", "x".repeat(1000)));
        assertThat(kernel.disk.endingIn(SUFFIX)).isNotEmpty();

        TestClient next = kernel.cutPowerAndRestart().connect().subscribe("queue://once", EXACTLY_ONCE);

        assertThat(next.inbox.take().delivery().received()).isFalse();
    }

    @Test
    void aPurgeIsOneRecordAndSparesWhatIsInFlight() {
        fill();
        Inbox holder = kernel.connect().consume(options("queue://q"), 1);
        long writtenBefore = kernel.disk.bytesWritten;
        kernel.readerPaused = true;

        assertThat(kernel.await(kernel.inspector().purge("q"))).isEqualTo(MESSAGES - 1);
        assertThat(kernel.disk.bytesWritten - writtenBefore).isLessThan(1000);
        assertThat(holder.texts()).hasSize(1);
        kernel.connect().send("queue://q", "next");
        assertThat(kernel.cutPowerAndRestart().drain("queue://q")).containsExactly(text(0), "next");
        kernel.advance(Duration.ofSeconds(2));
        assertThat(kernel.disk.totalBytes()).isLessThan(3L * kernel.segmentBytes);
    }

    private void fill() {
        kernel.memoryBytes = 1 << 20;
        TestClient client = kernel.start().connect();
        for (int i = 0; i < MESSAGES; i++) {
            client.session.send(message("queue://q", text(i)).build(), Completion.IGNORED);
            if (i % 20 == 19) {
                kernel.runUntilIdle();
            }
        }
    }

    private static String text(int number) {
        return number + "x".repeat(100);
    }

    private void assertWhole() {
        assertThat(kernel.cutPowerAndRestart().drain("queue://q"))
                .isEqualTo(IntStream.range(0, MESSAGES)
                        .mapToObj(CheckpointTest::text)
                        .toList());
    }

    private long bytesReadByAStart() {
        long before = kernel.disk.bytesRead;
        kernel.start();
        return kernel.disk.bytesRead - before;
    }

    private void deleteCheckpoint() throws IOException {
        kernel.disk.delete(kernel.disk.endingIn(SUFFIX).get(0));
    }
}
