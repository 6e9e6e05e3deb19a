package io.dragoman.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.dragoman.cluster.wire.Stored;
import io.netty.pkitesting.CertificateBuilder;
import io.netty.pkitesting.X509Bundle;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.crypto.spec.SecretKeySpec;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Nodes and folders that do not belong together. */
class StrangerTest {
    @TempDir
    Path folder;

    @Test
    void aNodeWithOtherSettingsOrAnotherClustersFolderIsRefusedUnchanged() throws IOException {
        String otherId;
        try (TestCluster other = new TestCluster(folder.resolve("other"), 1, 1, "b").startAll()) {
            otherId = other.node("b").view().roster().cluster();
        }
        try (TestCluster cluster = new TestCluster(folder, 1, 1, "a", "b").startAll()) {
            String ownId = cluster.node("a").view().roster().cluster();
            cluster.stop("b");
            ClusterSettings b = cluster.settings("b");
            ClusterSettings finer =
                    new ClusterSettings("b", b.members(), b.bind(), 4, 1, 1, b.rebalanceDelay(), null, b.profile());
            Files.createDirectories(folder.resolve("single/journal/0000000001.journal"));
            Map<Path, Long> before = stamps("other", "b", "single");

            assertThatThrownBy(() -> cluster.start(finer, folder.resolve("new")))
                    .hasMessageContaining("b has partitions = 4, but a has 1");
            assertThatThrownBy(() -> cluster.start(finer, cluster.data("b")))
                    .hasMessageContaining("has partitions = 1, but the configuration has 4");
            assertThatThrownBy(() -> cluster.start(b, folder.resolve("other/b")))
                    .hasMessageContaining("b has cluster id = " + otherId + ", but a has " + ownId);
            assertThatThrownBy(() -> cluster.start(b, cluster.data("a")))
                    .hasMessageContaining("of the node a, but the configuration has node = b");
            assertThatThrownBy(() -> cluster.start(b, folder.resolve("single")))
                    .hasMessageContaining("a single broker's data");
            cluster.storeKey = new SecretKeySpec(new byte[32], "AES");
            assertThatThrownBy(() -> cluster.start("b"))
                    .hasMessageFindingMatch("b has encryption_key = one with the digest \\w+, but a has none");
            assertThat(stamps("other", "b", "single")).isEqualTo(before);
            assertThat(folder.resolve("new")).doesNotExist();
        }
    }

    @Test
    void aFolderInANewerFormatIsRefused() throws IOException {
        record Newer(String anything) {}
        Stored.write(Files.createDirectories(folder.resolve("a/cluster")).resolve("node"), 2, new Newer(""));

        assertThatThrownBy(() -> new TestCluster(folder, 1, 1, "a").start("a"))
                .hasMessageContaining("is in format 2, and this version reads 1");
    }

    @Test
    void anEmptyFolderDoesNotReplaceTheOnlyCopyOfAPartition() throws IOException {
        try (TestCluster cluster = new TestCluster(folder, 3, 1, "a", "b", "c").startAll()) {
            int atC = IntStream.range(0, 3)
                    .filter(partition -> cluster.leaderOf(partition).equals("c"))
                    .findFirst()
                    .orElseThrow();
            String queue = cluster.in(atC, "queue://q");
            cluster.connect("a").send(queue, "kept");
            cluster.stop("c");
            cluster.start(cluster.settings("c"), folder.resolve("mistyped"));
            cluster.eventually(() -> cluster.node("a").view().statuses().containsKey("c")
                    && cluster.node("b").view().statuses().containsKey("c"));
            cluster.connect("b").send(cluster.in((atC + 1) % 3, "queue://q"), "the other partitions serve");
            cluster.stop("c");

            cluster.start("c");
            assertThat(cluster.connect("b").consume(queue).accept(1)).containsExactly("kept");
        }
    }

    @Test
    void onlyANodeWithItsOwnCertificateFromTheAuthorityGetsIn() throws Exception {
        X509Bundle authority = authority();
        ClusterSettings.Certificates ofA = issue("a", authority, authority);
        try (TestCluster cluster = new TestCluster(folder, 1, 2, "a", "b")) {
            cluster.certificates = node -> ofA;
            cluster.start("a");
            cluster.start("b");
            cluster.eventually(() ->
                    String.valueOf(cluster.node("a").complaintAbout("b")).contains("CN=a does not name the node b"));

            for (ClusterSettings.Certificates unfit : Arrays.asList(issue("b", authority(), authority), null)) {
                cluster.stop("b");
                String earlier = cluster.node("a").complaintAbout("b");
                cluster.certificates = node -> unfit;
                cluster.start("b");
                cluster.eventually(() -> cluster.node("b").complaintAbout(unfit == null ? "another node" : "a") != null
                        || !earlier.equals(cluster.node("a").complaintAbout("b")));
                assertThat(cluster.node("a").view().statuses()).containsOnlyKeys("a");
            }

            cluster.stop("b");
            ClusterSettings.Certificates ofB = issue("b", authority, authority);
            cluster.certificates = node -> ofB;
            cluster.start("b");
            cluster.awaitCalm().connect("a").send("queue://q", "x".repeat(100_000));
            assertThat(cluster.connect("b").drain("queue://q")).hasSize(1);
        }
    }

    private static X509Bundle authority() throws Exception {
        return new CertificateBuilder()
                .subject("CN=authority")
                .setIsCertificateAuthority(true)
                .buildSelfSigned();
    }

    private static ClusterSettings.Certificates issue(String name, X509Bundle issuer, X509Bundle trusted)
            throws Exception {
        X509Bundle own = new CertificateBuilder().subject("CN=" + name).buildIssuedBy(issuer);
        return new ClusterSettings.Certificates(
                own.getKeyPair().getPrivate(), List.of(own.getCertificate()), List.of(trusted.getCertificate()));
    }

    private Map<Path, Long> stamps(String... names) throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            return files.filter(file -> Stream.of(names).anyMatch(name -> file.startsWith(folder.resolve(name))))
                    .collect(
                            Collectors.toMap(file -> file, file -> file.toFile().lastModified()));
        }
    }
}
