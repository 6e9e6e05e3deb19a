package io.dragoman.kernel;

import static io.dragoman.kernel.TestClient.options;
import static io.dragoman.kernel.TestKernel.policy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.dragoman.api.message.Bytes;
import io.dragoman.api.session.Settlement;
import io.dragoman.kernel.backlog.Holding;
import io.dragoman.kernel.journal.Backup;
import io.dragoman.kernel.journal.Progress;
import io.dragoman.kernel.journal.StoreException;
import io.dragoman.kernel.policy.Setting;
import java.io.IOException;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StoreOptionsTest {
    private static final String KILOBYTE = "x".repeat(1000);

    private final TestKernel kernel = new TestKernel();

    @Test
    void aQueueInAJournalOfItsOwnLeavesTheMainOneAlone() {
        FakeDisk fast = kernel.addJournal("fast");
        TestClient client = kernel.startWith(policy("queue://q").with(Setting.JOURNAL, "fast"))
                .connect();
        Inbox inbox = client.consume("queue://q");
        int syncsBefore = kernel.disk.syncs;
        client.send("queue://q", "elsewhere", "kept");
        inbox.settle(Settlement.ACCEPT);

        assertThat(kernel.disk.syncs).isEqualTo(syncsBefore);
        assertThat(List.of(fast.shows("elsewhere"), kernel.disk.shows("elsewhere")))
                .containsExactly(true, false);
        assertThat(kernel.cutPowerAndRestart().drain("queue://q")).containsExactly("kept");
    }

    @Test
    void aSendToTwoJournalsIsLostFromBothIfOneLosesIt() {
        FakeDisk fast = kernel.addJournal("fast");
        kernel.routes = List.of(RoutingTest.route("topic://t", false, null, "queue://a", "queue://b"));
        kernel.startWith(policy("queue://b").with(Setting.JOURNAL, "fast"))
                .connect()
                .send("topic://t", "whole", "torn");
        fast.flipByteIn("torn");

        assertThat(kernel.start().drain("queue://a")).containsExactly("whole");
        assertThat(kernel.drain("queue://b")).containsExactly("whole");
    }

    @Test
    void aJournalCanBeAddedButNotLeftOutOrLost() {
        kernel.start().connect().send("queue://q", "before");
        kernel.addJournal("fast");
        kernel.startWith(policy("queue://q").with(Setting.JOURNAL, "fast"))
                .connect()
                .send("queue://q", "after");

        FakeDisk fast = kernel.otherDisks.remove("fast");
        assertThatThrownBy(kernel::start).hasMessageContaining("the journal \"fast\", which is not configured");
        kernel.addJournal("fast");
        assertThatThrownBy(kernel::start).hasMessageContaining("fast/0000000002.journal is missing");
        kernel.otherDisks.put("fast", fast);
        assertThat(kernel.start().drain("queue://q")).containsExactly("before", "after");
    }

    @Test
    void twoKilledStartsAndAPowerCutLeaveTheJournalsInStep() {
        for (int changes = 0; changes < 60; changes++) {
            for (int more = 0; more < 16; more++) {
                TestKernel twice = new TestKernel(more);
                twice.addJournal("fast");
                twice.start().mayFail = true;
                List.of(changes, more).forEach(count -> startAndDie(twice, count));
                twice.disk.dieAfter(Long.MAX_VALUE);

                assertThat(twice.cutPowerAndRestart().failures).isEmpty();
            }
        }
    }

    @Test
    void aJournalOfAnotherDataFolderIsNotWrittenOver() {
        FakeDisk fast = kernel.addJournal("fast");
        kernel.startWith(policy("queue://q").with(Setting.JOURNAL, "fast"))
                .connect()
                .send("queue://q", "precious");
        TestKernel fresh = new TestKernel();
        fresh.otherDisks.put("fast", fast);

        assertThatThrownBy(fresh::start).hasMessageContaining("has no counterpart");
    }

    @Test
    void withASyncIntervalASendIsConfirmedAtOnceAndSafeAfterTheInterval() {
        kernel.syncIntervalMillis = 200;
        TestClient client = kernel.start().connect();
        int syncsBefore = kernel.disk.syncs;
        client.send("queue://q", "1", "2");
        kernel.advance(Duration.ofMillis(199));
        assertThat(kernel.disk.syncs).isEqualTo(syncsBefore);

        kernel.advance(Duration.ofMillis(1));
        assertThat(kernel.disk.syncs).isEqualTo(syncsBefore + 1);
        assertThat(kernel.cutPowerAndRestart().drain("queue://q")).containsExactly("1", "2");
    }

    @Test
    void compressionIsByPolicyAndCanBeTurnedOffAgain() {
        TestClient client = kernel.startWith(
                        policy("queue://packed").with(Setting.COMPRESSION, Setting.Compression.LZ4))
                .connect();
        client.send("queue://packed", KILOBYTE.repeat(10), "short");
        client.send("queue://plain", KILOBYTE.repeat(10));
        List<Holding> holdings = kernel.await(kernel.inspector().store(2)).holdings();

        assertThat(holdings).extracting(Holding::owner).containsExactly("queue://plain", "queue://packed");
        assertThat(holdings.get(1).bytes()).isLessThan(holdings.get(0).bytes() / 10);
        assertThat(kernel.startWith().drain("queue://packed")).containsExactly(KILOBYTE.repeat(10), "short");
    }

    @Test
    void compressedMessagesAreReadAheadByTheirFullSize() {
        TestClient client = kernel.startWith(policy("queue://q").with(Setting.COMPRESSION, Setting.Compression.LZ4))
                .connect();
        IntStream.range(0, 50).forEach(i -> client.send("queue://q", KILOBYTE.repeat(1000)));
        TestClient consumer = kernel.cutPowerAndRestart().connect();
        long readBefore = kernel.disk.bytesRead;

        assertThat(consumer.consume(options("queue://q"), 1).texts()).hasSize(1);
        assertThat(kernel.disk.bytesRead - readBefore)
                .isLessThan(kernel.await(kernel.inspector().store(0)).liveBytes() / 10);
    }

    @Test
    void encryptionHidesBodiesPropertiesAndNamesInSegmentsAndCheckpoints() {
        kernel.key = TestKernel.key(1);
        kernel.segmentBytes = 4096;
        TestClient client = kernel.start().connect();
        IntStream.range(0, 200)
                .forEach(i -> client.sendWith("queue://secret-name", "secret-body", "secret-key", "secret-value"));

        assertThat(kernel.disk.endingIn(".checkpoint")).isNotEmpty();
        assertThat(kernel.disk.shows("secret")).isFalse();
        assertThat(kernel.cutPowerAndRestart().drain("queue://secret-name"))
                .hasSize(200)
                .containsOnly("secret-body");
    }

    @Test
    void theSameMessageNeverEncryptsToTheSameBytes() {
        kernel.key = TestKernel.key(1);
        IntStream.range(0, 3).forEach(run -> kernel.start().connect().send("queue://q", KILOBYTE, KILOBYTE));
        Set<Bytes> pieces = new HashSet<>();

        assertThat(kernel.disk.segments()).hasSize(3);
        for (String name : kernel.disk.segments()) {
            byte[] bytes = kernel.disk.bytes(name);
            assertThat(IntStream.range(0, bytes.length - 64))
                    .allMatch(start -> pieces.add(Bytes.wrap(bytes, start, 64)));
        }
    }

    @ParameterizedTest
    @CsvSource({"1, 2, with another key", "1, , no [store] encryption_key is set", ", 1, is not encrypted"})
    void aWrongKeyIsRefusedAndChangesNothing(Integer first, Integer second, String cause) {
        kernel.key = first == null ? null : TestKernel.key(first);
        kernel.start().connect().send("queue://q", "x");
        Map<String, Integer> before = kernel.disk.fingerprint();
        kernel.key = second == null ? null : TestKernel.key(second);

        assertThatThrownBy(kernel::start).isInstanceOf(StoreException.class).hasMessageContaining(cause);
        assertThat(kernel.disk.fingerprint()).isEqualTo(before);
    }

    @Test
    void anArchiveOpensAsTheStoreWasBeforeItsSegmentsWereFreed() {
        kernel.archive = kernel.disk.another("archive");
        TestClient client = kernel.start().connect();
        IntStream.range(0, 200).forEach(i -> client.send("queue://q", i + KILOBYTE));
        List<String> finished = kernel.disk.segments().subList(0, 2);
        kernel.drain("queue://q");
        assertThat(kernel.disk.segments()).doesNotContainAnyElementsOf(finished);

        TestKernel past = new TestKernel();
        finished.forEach(name -> past.disk.put(name, kernel.archive.bytes(name)));
        assertThat(past.start().drain("queue://q")).hasSizeGreaterThan(100).startsWith(0 + KILOBYTE);
    }

    @Test
    void anArchiveKeepsAnotherStoresSegmentOfTheSameName() {
        kernel.archive = kernel.disk.another("archive");
        kernel.archive.put("0000000001.journal", new byte[100]);
        kernel.start().stop();
        kernel.start();

        assertThat(kernel.archive.list()).containsExactly("0000000001.journal", "0000000001.journal.1");
    }

    @Test
    void anArchiveKeepsAWholeSegmentWhenARestoredBackupRetiresItsBeginning() throws IOException {
        kernel.archive = kernel.disk.another("archive");
        TestClient client = kernel.start().connect();
        client.send("queue://q", "before the backup");
        TestKernel restored = new TestKernel();
        Backup.make(kernel.volumes(), kernel.journalSettings(), restored.volumes(), Progress.IGNORED);
        client.send("queue://q", "after the backup");
        kernel.start().drain("queue://q");
        kernel.advance(Duration.ofSeconds(2));
        byte[] whole = kernel.archive.bytes("0000000001.journal");

        restored.archive = kernel.archive;
        restored.start().drain("queue://q");
        restored.advance(Duration.ofSeconds(2));

        assertThat(restored.disk.segments()).doesNotContain("0000000001.journal");
        assertThat(kernel.archive.bytes("0000000001.journal")).isEqualTo(whole);
    }

    @Test
    void anArchiveDoesNotStartACopyThatCannotFit() {
        kernel.archive = kernel.disk.another("archive");
        kernel.archive.capacityBytes = 3 << 19;
        kernel.segmentBytes = 2 << 20;
        kernel.start().connect().send("queue://q", KILOBYTE.repeat(2000));

        kernel.drain("queue://q");
        kernel.advance(Duration.ofSeconds(3));

        assertThat(kernel.inspector().outage()).contains("no room in archive");
        assertThat(kernel.archive.bytesWritten).isZero();
    }

    private static void startAndDie(TestKernel kernel, int changes) {
        kernel.disk.dieAfter(changes);
        try {
            kernel.start();
        } catch (StoreException failure) {
            assertThat(failure).hasRootCauseMessage("the power is off");
        }
    }
}
