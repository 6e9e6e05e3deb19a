package io.dragoman.cluster.raft;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.dragoman.api.store.Store;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.stream.Stream;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordingFile;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A group with one voter. */
class TenureTest {
    @TempDir
    Path folder;

    private Member member;
    private Replica replica;

    @BeforeEach
    void start() throws IOException {
        member = new Member("a", folder, new HashMap<>(), Runnable::run);
        replica = member.consensus.join(0, "the group", List.of(Member.peer("a")));
        Awaitility.await().atMost(Duration.ofMinutes(1)).until(replica::leads);
    }

    @AfterEach
    void stop() throws IOException {
        member.close();
    }

    @Test
    void aLaterTenureShutsOutAnEarlierOneAlsoAfterASnapshot() throws IOException {
        Tenure earlier = replica.beginTenure();
        Store.Writer file = earlier.create("file", bytes("kept"));
        Tenure later = replica.beginTenure();
        file.write(bytes(" late"), 4);

        assertThatThrownBy(file::sync).hasMessage("this node no longer leads the group");
        assertThat(earlier.isOver()).isTrue();
        assertThat(read(later, "file")).isEqualTo("kept");

        replica.trim();
        later.create("after", bytes("snapshot"));
        restart();
        assertThat(read(replica.beginTenure(), "after")).isEqualTo("snapshot");
    }

    @Test
    void aStartMakesTheFilesAfreshFromTheSnapshotAndTheLog() throws IOException {
        Tenure tenure = replica.beginTenure();
        String large = "x".repeat(3 * Tenure.ENTRY_BYTES);
        tenure.create("deleted", bytes("old"));
        tenure.create("replaced", bytes("the old one"));
        Store.Writer growing = tenure.create("growing", bytes("a"));
        replica.trim();
        tenure.delete("deleted");
        tenure.create("replaced", bytes("new"));
        growing.write(bytes(large), 1);
        growing.sync();

        member.close();
        Path files = Path.of(tenure.describe("growing")).getParent();
        Files.writeString(files.resolve("growing"), "what a power cut left", StandardOpenOption.APPEND);
        Files.delete(files.resolve("replaced"));
        start();

        Tenure next = replica.beginTenure();
        assertThat(next.list()).containsExactlyInAnyOrder("growing", "replaced");
        assertThat(List.of(read(next, "growing"), read(next, "replaced"))).containsExactly("a" + large, "new");
    }

    @ParameterizedTest
    @CsvSource({"1024, 100000", "1024, 1536", "0, 512"})
    void aWriteThatAPowerCutToreIsCutFromTheLog(int lostFrom, int lostTo) throws IOException {
        Tenure tenure = replica.beginTenure();
        tenure.create("confirmed", bytes("kept"));
        tenure.create("torn", bytes("x".repeat(4000)));
        member.close();
        byte[] log = Arrays.copyOf(Files.readAllBytes(openSegment()), 100_000);
        int text = new String(log, StandardCharsets.ISO_8859_1).indexOf("x".repeat(1000));
        int sector = text + 512 - text % 512;
        Arrays.fill(log, sector + lostFrom, Math.min(log.length, sector + lostTo), (byte) 0);
        Files.write(openSegment(), log);

        start();
        assertThat(replica.beginTenure().list()).containsExactly("confirmed");
    }

    @Test
    void damageToTheLogIsNotTakenForATornWrite() throws IOException {
        replica.beginTenure().create("confirmed", bytes("x".repeat(4000)));
        member.close();
        byte[] whole = Files.readAllBytes(openSegment());
        byte[] damaged = whole.clone();
        damaged[new String(whole, StandardCharsets.ISO_8859_1).indexOf("xxxx")] ^= 1;
        Path segment = Files.write(openSegment(), damaged);

        LogRepair.mend(segment.getParent(), -1);
        assertThat(segment).hasBinaryContent(damaged);
        Files.write(segment, whole);
        start();
    }

    @Test
    void aLogThatEndsBeforeTheSnapshotIsDropped() throws IOException {
        Tenure tenure = replica.beginTenure();
        tenure.create("early", bytes("a"));
        byte[] earlyLog = Files.readAllBytes(openSegment());
        tenure.create("late", bytes("b"));
        tenure.create("later", bytes("c"));
        replica.trim();
        member.close();
        Files.write(openSegment(), earlyLog);

        start();
        replica.beginTenure().create("after", bytes("d"));
        restart();
        assertThat(replica.beginTenure().list()).containsExactlyInAnyOrder("early", "late", "later", "after");
    }

    @Test
    void aStartSyncsWhatAKilledProcessMayHaveLeftUnsynced(@TempDir Path elsewhere) throws IOException {
        member.close();
        Path segment = openSegment();
        Path syncs = elsewhere.resolve("syncs.jfr");
        try (Recording recording = new Recording()) {
            recording.enable("jdk.FileForce").withoutThreshold();
            recording.start();
            LogRepair.mend(segment.getParent(), -1);
            recording.dump(syncs);
        }

        assertThat(RecordingFile.readAllEvents(syncs))
                .extracting(sync -> sync.getString("path"))
                .contains(segment.toString());
        start();
    }

    private Path openSegment() throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            return files.filter(file -> file.toString().contains("log_inprogress_"))
                    .findAny()
                    .orElseThrow();
        }
    }

    private void restart() throws IOException {
        member.close();
        start();
    }

    private static ByteBuffer bytes(String text) {
        return StandardCharsets.UTF_8.encode(text);
    }

    private static String read(Store store, String name) throws IOException {
        try (Store.Reader file = store.open(name)) {
            ByteBuffer content = ByteBuffer.allocate((int) file.size());
            file.read(content, 0);
            return StandardCharsets.UTF_8.decode(content.flip()).toString();
        }
    }
}
