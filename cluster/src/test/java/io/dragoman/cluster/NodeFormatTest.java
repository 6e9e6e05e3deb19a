package io.dragoman.cluster;

import static io.dragoman.cluster.TestClient.message;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import io.dragoman.api.message.AddressPattern;
import io.dragoman.api.message.Assurance;
import io.dragoman.api.message.Bytes;
import io.dragoman.api.session.SessionOptions;
import io.dragoman.api.session.advanced.Branch;
import io.dragoman.cluster.wire.Stored;
import io.dragoman.kernel.policy.Policy;
import io.dragoman.kernel.policy.Setting;
import io.dragoman.kernel.routing.Route;
import io.dragoman.kernel.routing.RouteSource;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code format-1.zip} is a node's folder as a crash left it. It is never changed: every version must open it. */
class NodeFormatTest {
    private static final SessionOptions KEPT = SessionOptions.of("test", "kept", SessionOptions.Claim.TAKE_OVER)
            .withResume(true)
            .withExpiry(Duration.ofDays(36_500));
    private static final Bytes PREPARED = Bytes.utf8("prepared");

    private TestCluster cluster;
    private String source;
    private String limited;
    private String topicAway;
    private List<String> branchQueues;

    record Later(String anything) {}

    @BeforeEach
    void configure(@TempDir Path folder) {
        cluster = new TestCluster(folder, 2, 1, "a");
        source = cluster.in(0, "topic://source");
        limited = cluster.in(1, "queue://limited.");
        topicAway = cluster.in(1 - cluster.partitioning.ofSession("test", "", "kept"), "topic://away");
        branchQueues = List.of(cluster.in(0, "queue://branch"), cluster.in(1, "queue://branch"));
        RouteSource from = RouteSource.parse(source);
        cluster.routes = List.of(Route.plain(from, List.of(from.target(limited)), false));
        cluster.policies = List.of(Policy.of(AddressPattern.parse(limited)).with(Setting.MAX_MESSAGES, 1L));
    }

    @AfterEach
    void stop() {
        cluster.close();
    }

    @Test
    void aFolderOfFormatOneOpensWhole() throws IOException {
        unpackFixture();
        cluster.startAll();
        check();
    }

    /** With {@code -Ddragoman.fixtures=FOLDER} it also saves the folder, as the fixture of a new format. */
    @Test
    void aFolderOfThisVersionOpensWhole() throws IOException {
        fill();
        String fixtures = System.getProperty("dragoman.fixtures");
        if (fixtures != null) {
            pack(Path.of(fixtures, "node.zip"));
        }
        cluster.stop("a");
        cluster.startAll();
        check();
    }

    @Test
    void aNewerFormatIsRefusedUntouched() throws IOException {
        unpackFixture();
        Stored.write(cluster.data("a").resolve("cluster/node"), 2, new Later("unknown"));
        List<String> before = contents();

        assertThatIOException().isThrownBy(cluster::startAll).withMessageContainingAll("format 2", "reads 1");
        assertThat(contents()).isEqualTo(before);
    }

    /** What comes before the restart is in a snapshot, and the rest only in the log. */
    private void fill() throws IOException {
        cluster.startAll();
        cluster.connect("a", KEPT).subscribe(topicAway, Assurance.AT_LEAST_ONCE).close();
        cluster.connect("a").send("queue://orders", "in the snapshot");
        String peer = cluster.node("a").view().roster().member("a").peer();
        cluster.stop("a");
        Trimmer.trimAll(peer, cluster.data("a").resolve("cluster/groups"));
        cluster.startAll();

        TestClient client = cluster.connect("a");
        client.send("queue://orders", "in the log");
        client.send(topicAway, "for the session");
        client.send(source, "has arrived", "on its way");
        Branch branch = client.call(() -> client.session.distributed().branch(PREPARED));
        client.succeed(branch::open);
        branchQueues.forEach(queue ->
                client.succeed(done -> branch.send(message(queue, "prepared").build(), done)));
        client.succeed(branch::prepare);
    }

    private void check() {
        TestClient client = cluster.connect("a");
        assertThat(client.drain("queue://orders")).containsExactly("in the snapshot", "in the log");
        assertThat(cluster.connect("a", KEPT).inbox.accept(1)).containsExactly("for the session");

        TestClient.Inbox routed = client.consume(limited);
        assertThat(routed.accept(2)).containsExactly("has arrived", "on its way");
        client.send(source, "marker");
        assertThat(routed.accept(1)).containsExactly("marker");

        assertThat(client.list(client.session.distributed()::listPrepared)).containsExactly(PREPARED);
        client.succeed(client.session.distributed().branch(PREPARED)::commit);
        assertThat(branchQueues)
                .allSatisfy(queue -> assertThat(client.drain(queue)).containsExactly("prepared"));
    }

    private void unpackFixture() throws IOException {
        try (InputStream fixture = NodeFormatTest.class.getResourceAsStream("/format-1.zip");
                ZipInputStream zip = new ZipInputStream(fixture)) {
            for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
                Path file = cluster.data("a").resolve(entry.getName());
                Files.createDirectories(file.getParent());
                Files.copy(zip, file);
            }
        }
    }

    private void pack(Path archive) throws IOException {
        try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(archive))) {
            for (Path file : files()) {
                if (!file.toString().endsWith("lock")) {
                    zip.putNextEntry(
                            new ZipEntry(cluster.data("a").relativize(file).toString()));
                    Files.copy(file, zip);
                }
            }
        }
    }

    private List<String> contents() throws IOException {
        return files().stream()
                .map(file -> file + " " + file.toFile().length() + " "
                        + file.toFile().lastModified())
                .toList();
    }

    private List<Path> files() throws IOException {
        try (Stream<Path> all = Files.walk(cluster.data("a"))) {
            return all.filter(Files::isRegularFile).sorted().toList();
        }
    }
}
