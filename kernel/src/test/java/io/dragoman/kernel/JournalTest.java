package io.dragoman.kernel;

import static io.dragoman.kernel.TestKernel.message;
import static io.dragoman.kernel.TestKernel.policy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.dragoman.api.message.Assurance;
import io.dragoman.api.message.Property;
import io.dragoman.api.session.Completion;
import io.dragoman.api.session.Transaction;
import io.dragoman.kernel.journal.StoreException;
import io.dragoman.kernel.policy.Setting;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.zip.CRC32C;
import org.junit.jupiter.api.Test;

class JournalTest {
    private static final String KILOBYTE = "x".repeat(1000);

    private final TestKernel kernel = new TestKernel().start();
    private final TestClient client = kernel.connect();

    @Test
    void whatArrivesDuringOneSyncSharesTheNext() {
        kernel.writerPaused = true;
        List<TestClient.Result> results = IntStream.range(0, 50)
                .mapToObj(i -> kernel.connect().send(message("queue://q", "x")))
                .toList();
        assertThat(results).noneMatch(result -> result.answered);

        int before = kernel.disk.syncs;
        kernel.writerPaused = false;
        kernel.runUntilIdle();
        assertThat(results).allMatch(TestClient.Result::succeeded);
        assertThat(kernel.disk.syncs - before).isEqualTo(1);
    }

    @Test
    void afterAFailedSyncNothingIsConfirmedEvenIfTheDiskRecovers() {
        kernel.mayFail = true;
        kernel.disk.syncsFail = true;
        TestClient.Result first = client.send(message("queue://q", "x"));
        kernel.disk.syncsFail = false;
        TestClient.Result second = client.send(message("queue://q", "y"));

        assertThat(List.of(first.answered, second.answered)).containsOnly(false);
        assertThat(kernel.failures)
                .extracting(Throwable::getMessage)
                .containsExactly("cannot write to journal/: Input/output error");
        kernel.stop();
    }

    @Test
    void aTornTailIsCutWhole() {
        client.send("queue://q", "whole");
        Transaction transaction = client.session.begin();
        transaction.send(message("queue://q", "intact half").build(), Completion.IGNORED);
        transaction.send(message("queue://q", "torn half").build(), Completion.IGNORED);
        client.ask(transaction::commit);
        kernel.disk.flipByteIn("torn half");

        kernel.start().connect().send("queue://q", "next");
        assertThat(kernel.cutPowerAndRestart().drain("queue://q")).containsExactly("whole", "next");
    }

    @Test
    void damageBeforeALaterSyncIsNoTornTailAndChangesNothing() {
        client.send("queue://q", "first", "damaged", "third");
        kernel.disk.flipByteIn("damaged");
        Map<String, Integer> before = kernel.disk.fingerprint();

        assertThatThrownBy(kernel::start)
                .isInstanceOf(StoreException.class)
                .hasMessageMatching("journal/0000000001.journal is damaged at offset \\d+: .*");
        assertThat(kernel.disk.fingerprint()).isEqualTo(before);
    }

    @Test
    void afterACleanStopEvenTheLastWriteIsKnownToBeWhole() {
        client.send("queue://q", "damaged");
        kernel.stop();
        kernel.disk.flipByteIn("damaged");

        assertThatThrownBy(kernel::start).hasMessageContaining("is damaged at offset");
    }

    @Test
    void aDamagedMessageInASealedSegmentIsReportedWhenItIsReadAndNeverDelivered() {
        client.send("queue://q", "damaged");
        IntStream.range(0, 100).forEach(i -> client.send("queue://q", KILOBYTE));
        kernel.disk.flipByteIn("damaged");
        kernel.start().mayFail = true;

        assertThat(kernel.connect().consume("queue://q").texts()).isEmpty();
        assertThat(kernel.failures.get(0))
                .hasMessageMatching("journal/0000000001.journal is damaged at offset \\d+: .*");
    }

    @Test
    void aNewerFormatIsRefusedUntouched() {
        client.send("queue://q", "x");
        ByteBuffer header = ByteBuffer.allocate(24).put("DRAGOMAN".getBytes(StandardCharsets.US_ASCII));
        header.putInt(2).putInt(header.capacity()).putInt(0);
        CRC32C checksum = new CRC32C();
        checksum.update(header.array(), 0, header.position());
        kernel.disk.put(
                "0000000001.journal", header.putInt((int) checksum.getValue()).array());
        Map<String, Integer> before = kernel.disk.fingerprint();

        assertThatThrownBy(kernel::start).hasMessageContaining("is in store format 2");
        assertThat(kernel.disk.fingerprint()).isEqualTo(before);
    }

    @Test
    void damageFromTheVersionOnIsNotTakenForANewerFormat() {
        Arrays.fill(kernel.disk.bytes("0000000001.journal"), 11, 20, (byte) 7);

        assertThatThrownBy(kernel::start).hasMessageContaining("0000000001.journal is damaged at offset 0");
    }

    @Test
    void aSegmentMissingFromTheMiddleIsReported() throws IOException {
        IntStream.range(0, 200).forEach(i -> client.send("queue://q", KILOBYTE));
        kernel.disk.delete("0000000002.journal");

        assertThatThrownBy(kernel::start).hasMessageContaining("0000000002.journal is missing");
    }

    @Test
    void aMissingOldestSegmentIsReported() throws IOException {
        IntStream.range(0, 200).forEach(i -> client.send("queue://q", KILOBYTE));
        kernel.disk.delete("0000000001.journal");

        assertThatThrownBy(kernel::start).hasMessageContaining("0000000001.journal is missing");
    }

    @Test
    void emptiedSegmentsAreFreedAndScatteredSurvivorsPinNothing() {
        Inbox busy = client.consume("queue://busy");
        kernel.resume("away").subscribe("topic://idle", Assurance.AT_LEAST_ONCE).close();
        client.send(message("topic://retained", "value").retain(true));
        List<String> survivors =
                IntStream.range(0, 40).mapToObj(Integer::toString).toList();
        for (String survivor : survivors) {
            client.send("queue://idle", survivor);
            client.send("topic://idle", survivor);
            IntStream.range(0, 70).forEach(i -> client.send("queue://busy", KILOBYTE));
            busy.acceptAll();
        }
        kernel.advance(Duration.ofSeconds(2));
        assertThat(kernel.disk.totalBytes()).isLessThan(4L * kernel.segmentBytes);

        assertThat(kernel.cutPowerAndRestart().drain("queue://idle")).isEqualTo(survivors);
        assertThat(kernel.drain("queue://busy")).isEmpty();
        assertThat(kernel.resume("away").inbox.acceptAll()).isEqualTo(survivors);
        assertThat(kernel.connect()
                        .subscribe("topic://>", Assurance.AT_MOST_ONCE)
                        .inbox
                        .texts())
                .containsExactly("value");
    }

    @Test
    void aBodyThatManySessionsShareIsReadAndCopiedForwardAboutOnce() {
        IntStream.range(0, 100)
                .forEach(i -> kernel.resume("d" + i)
                        .subscribe("topic://t", Assurance.AT_LEAST_ONCE)
                        .close());
        client.send("topic://t", KILOBYTE.repeat(600));
        TestClient busy = kernel.cutPowerAndRestart().connect();
        Inbox inbox = busy.consume("queue://busy");
        String firstSegment = kernel.disk.segments().get(0);
        long readBefore = kernel.disk.bytesRead;
        for (int i = 0; i < 200; i++) {
            busy.send("queue://busy", KILOBYTE.repeat(10));
            inbox.acceptAll();
        }

        assertThat(kernel.disk.segments()).doesNotContain(firstSegment);
        assertThat(kernel.disk.bytesRead - readBefore).isLessThan(6_000_000);
        assertThat(kernel.cutPowerAndRestart().resume("d99").inbox.texts()).hasSize(1);
    }

    @Test
    void compactionComesToRestAmongTheLargestEntries() {
        TestClient sender = kernel.startWith(policy("topic://t")
                        .with(Setting.TTL, Duration.ofDays(1))
                        .with(Setting.PENDING_LIMIT, 1000L)
                        .with(Setting.EVICTION, Setting.Eviction.UNIQUE_PROPERTY)
                        .with(Setting.EVICTION_PROPERTY, "stock"))
                .connect();
        IntStream.range(0, 200)
                .forEach(i -> kernel.resume("d" + i)
                        .subscribe("topic://t", Assurance.AT_LEAST_ONCE)
                        .close());
        // Otherwise a compaction without end would hang the test.
        kernel.disk.dieAfter(3000);

        for (int i = 0; i < 200; i++) {
            sender.send(message("topic://t", "1")
                    .properties(List.of(Property.typed("stock", "s" + i)))
                    .notBefore(kernel.now() + 3_600_000));
        }
        kernel.advance(Duration.ofSeconds(3));

        long written = kernel.disk.bytesWritten;
        kernel.advance(Duration.ofMinutes(1));
        assertThat(kernel.disk.bytesWritten).isEqualTo(written);
    }

    @Test
    void aStartDoesNotReadTheBodiesOfSealedSegments() {
        kernel.segmentBytes = 1 << 20;
        TestClient sender = kernel.cutPowerAndRestart().connect();
        IntStream.range(0, 40).forEach(i -> sender.send("queue://q", KILOBYTE.repeat(300)));
        long before = kernel.disk.bytesRead;
        kernel.cutPowerAndRestart();

        assertThat(kernel.disk.bytesRead - before).isLessThan(kernel.disk.totalBytes() / 4);
        assertThat(kernel.drain("queue://q")).hasSize(40);
    }

    @Test
    void messageNumbersAreNotUsedAgainAfterARestart() {
        client.send(message("queue://q", "never stored").persistent(false));
        long before = client.consume("queue://q").take().delivery().messageNumber();
        TestClient after = kernel.cutPowerAndRestart().connect();
        after.send("queue://q", "x");

        assertThat(after.consume("queue://q").take().delivery().messageNumber()).isGreaterThan(before);
    }
}
