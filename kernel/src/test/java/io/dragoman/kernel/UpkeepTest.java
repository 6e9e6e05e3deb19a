package io.dragoman.kernel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.dragoman.api.message.Assurance;
import io.dragoman.kernel.backlog.Holding;
import io.dragoman.kernel.journal.Backup;
import io.dragoman.kernel.journal.Progress;
import io.dragoman.kernel.upkeep.Restore;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class UpkeepTest {
    private final TestKernel source = EveryRecord.newKernel();

    @Test
    void everythingMovesToAStoreWithAnotherKeyAndLayout() throws IOException {
        EveryRecord.fill(source);
        Map<String, Integer> before = source.disk.fingerprint();
        TestKernel target = new TestKernel();
        target.key = TestKernel.key(1);
        target.policies = source.policies;

        EveryRecord.check(Copy.of(source).into(target).cutPowerAndRestart());
        assertThat(source.disk.fingerprint()).isEqualTo(before);
    }

    @Test
    void aMessageThatManyShareIsRestoredOnce() throws IOException {
        source.start();
        IntStream.range(0, 50)
                .forEach(i -> source.resume("d" + i)
                        .subscribe("topic://t", Assurance.AT_LEAST_ONCE)
                        .close());
        source.connect().send("topic://t", "x".repeat(100_000));
        TestKernel target = Copy.of(source).into(new TestKernel());

        assertThat(target.disk.totalBytes()).isLessThan(200_000);
        assertThat(target.start().resume("d49").inbox.texts()).hasSize(1);
    }

    @Test
    void noBrokerStartsOnHalfAnImportButTheImportCanBeRepeated() throws IOException {
        EveryRecord.fill(source);
        Copy copy = Copy.of(source);
        TestKernel target = EveryRecord.newKernel();
        try (Restore unfinished = Copy.restoreInto(target)) {
            copy.writeTo(unfinished);
        }
        assertThatThrownBy(target::start).hasMessageContaining("holds only part of an import");

        EveryRecord.check(copy.into(target).start());
    }

    @Test
    void anImportNeverReplacesData() {
        source.start().connect().send("queue://q", "precious");
        Map<String, Integer> before = source.disk.fingerprint();

        assertThatThrownBy(() -> Copy.restoreInto(source)).hasMessageContaining("is not empty");
        assertThat(source.disk.fingerprint()).isEqualTo(before);
    }

    @Test
    void anImportThatDoesNotFitSaysSo() throws IOException {
        TestClient client = source.start().connect();
        IntStream.range(0, 30).forEach(i -> client.send("queue://q", "x".repeat(100_000)));
        Copy copy = Copy.of(source);
        TestKernel target = new TestKernel();
        target.maxBytes = 1 << 20;

        assertThatThrownBy(() -> copy.into(target)).hasMessageContaining("has no room for it all");
    }

    @Test
    void aSurveyNamesWhoHoldsTheDiskAndChangesNothing() {
        TestClient client = source.start().connect();
        client.send("queue://small", "x");
        client.send("queue://large", "x".repeat(5000), "y");
        Map<String, Integer> before = source.disk.fingerprint();

        assertThat(Kernel.survey(source.volumes(), source.settings(), 1, Progress.IGNORED)
                        .holdings())
                .extracting(Holding::owner, Holding::messages)
                .containsExactly(tuple("queue://large", 2L));
        assertThat(source.disk.fingerprint()).isEqualTo(before);
    }

    @Test
    void aBackupHoldsEveryRecord() throws IOException {
        EveryRecord.fill(source);

        EveryRecord.check(backUp(Progress.IGNORED).cutPowerAndRestart());
    }

    @Test
    void aBackupIsWholeThoughTheBrokerFreesAndReusesSegmentsMeanwhile() throws IOException {
        TestClient client = source.start().connect();
        Inbox busy = client.consume("queue://busy");
        List<String> kept = new ArrayList<>();
        Runnable traffic = () -> {
            kept.add(kept.size() + "k".repeat(500));
            client.send("queue://fast", kept.get(kept.size() - 1));
            client.send("queue://busy", "x".repeat(3000), "y".repeat(3000));
            busy.acceptAll();
        };
        IntStream.range(0, 20).forEach(i -> traffic.run());
        List<String> confirmedBefore = List.copyOf(kept);
        String oldest = source.disk.segments().get(0);
        TestKernel backup = backUp((done, total) -> {
            if (kept.size() < 40) {
                traffic.run();
            }
        });

        assertThat(backup.disk.segments()).doesNotContain(oldest);
        List<String> found = backup.start().drain("queue://fast");
        assertThat(found).containsAll(confirmedBefore).isEqualTo(kept.subList(0, found.size()));
    }

    @Test
    void aBackupDoesNotTakeDamageInTheNewestSegmentForItsEnd() {
        source.start().connect().send("queue://q", "first", "damaged", "third");
        source.disk.flipByteIn("damaged");

        assertThatThrownBy(() -> backUp(Progress.IGNORED))
                .hasMessageContaining("0000000001.journal is damaged at offset");
    }

    @Test
    void aBackupNoticesThatTheOldestSegmentIsMissing() throws IOException {
        TestClient client = source.start().connect();
        IntStream.range(0, 10).forEach(i -> client.send("queue://q", "x".repeat(20_000)));
        source.disk.delete("0000000001.journal");

        assertThatThrownBy(() -> backUp(Progress.IGNORED)).hasMessageContaining("0000000001.journal is missing");
    }

    private TestKernel backUp(Progress progress) throws IOException {
        TestKernel backup = EveryRecord.newKernel();
        Backup.make(source.volumes(), source.journalSettings(), backup.volumes(), progress);
        return backup;
    }
}
