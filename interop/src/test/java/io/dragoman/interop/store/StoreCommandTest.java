package io.dragoman.interop.store;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.dragoman.interop.support.Broker;
import io.dragoman.interop.support.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code dragoman store}, on a backup that was taken from a running broker. */
class StoreCommandTest {
    private static final List<String> ORDERS = List.of("first", "a-marker-to-find", "third", "fourth");

    @TempDir
    static Path origin;

    private static Path backup;
    private static Path export;

    @TempDir
    Path folder;

    @BeforeAll
    static void backUpAndExport() {
        backup = origin.resolve("backup");
        export = origin.resolve("export.jsonl");
        try (Broker broker = Setups.quick("").start();
                Stomp client = new Stomp(broker.port())) {
            client.send("orders", ORDERS.toArray(String[]::new)).send("other", "apart");
            store("backup", "--data", broker.data(), backup).succeeded();
            assertRefused(store("verify", "--data", broker.data()), 1, "is in use by a broker");
        }
        store("export", "--data", backup, export).succeeded();
    }

    @Test
    void statsNameWhatHoldsTheDisk() throws IOException {
        JsonNode largest =
                json(store("stats", "--data", backup, "--json", "--top", 1)).get("holdings");

        assertThat(largest).hasSize(1);
        assertThat(largest.get(0).get("owner").asText()).isEqualTo("queue://orders");
        assertThat(largest.get(0).get("messages").asInt()).isEqualTo(ORDERS.size());
    }

    @Test
    void aMistypedFolderIsNotMadeAndFoundSound() {
        assertRefused(store("verify", "--data", folder.resolve("typo")), 1, "there is no store in");
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void aPasswordInTheUrlIsRefusedAndNotShown() throws IOException {
        Path file = Files.writeString(
                folder.resolve("c.toml"), "[store]\ntype = 'jdbc'\nurl = 'jdbc:postgresql:db?password=unseen'");
        Program.Result result = Broker.command("check", file);

        assertRefused(result, 2, "c.toml:3: store.url: it holds a login");
        assertThat(result.stderr()).doesNotContain("unseen");
    }

    @Test
    void anExportMovesBetweenKeysJournalsAndTypes() throws IOException {
        byte[] key = new byte[32];
        new SecureRandom().nextBytes(key);
        Path spread = Files.writeString(
                folder.resolve("spread.toml"), """
                [store]
                encryption_key = "%s"
                journals = { fast = "fast" }
                [[policy]]
                match = "queue://orders"
                journal = "fast"
                compression = "lz4"
                """.formatted(Base64.getEncoder().encodeToString(key)));
        Path data = folder.resolve("data");
        store("import", "--config", spread, "--data", data, export).succeeded();
        assertThat(filesWith(folder, "a-marker-to-find")).isEmpty();
        String again = store("export", "--config", spread, "--data", data, "-").succeeded();
        assertThat(again).contains("\"body\":\"a-marker-to-find\"").isEqualTo(Files.readString(export));

        Path database = Files.writeString(folder.resolve("h2.toml"), Setups.h2(folder));
        Broker.startCommand("store", "import", "--config", database, "-")
                .input(again)
                .awaitExit()
                .succeeded();
        try (Broker broker = Setups.quick(Setups.h2(folder)).start();
                Stomp client = new Stomp(broker.port())) {
            assertThat(client.drain("orders")).isEqualTo(ORDERS);
        }
    }

    @Test
    void noBrokerStartsOnAnImportThatWasCutOff() throws IOException {
        String whole = Files.readString(export);
        try (Broker broker = Setups.quick("")) {
            Program.Result cut = Broker.startCommand("store", "import", "--data", broker.data(), "-")
                    .input(whole.substring(0, whole.indexOf("{\"sha256\"")))
                    .awaitExit();
            assertRefused(cut, 2, "it is cut off at line");

            assertThat(broker.launch().awaitExit()).isOne();
            assertThat(broker.log()).contains("did not finish");
        }
    }

    @Test
    void damageIsLocatedAndTheRestIsSalvaged() throws IOException {
        Path damaged = folder.resolve("damaged");
        Program.run("cp", "-r", backup, damaged).succeeded();
        Path file = filesWith(damaged, "a-marker-to-find").get(0);
        String flipped = Files.readString(file, ISO_8859_1).replace("a-marker-to-find", "a-marker-to-fund");
        Files.writeString(file, flipped, ISO_8859_1);

        Program.Result verdict = store("verify", "--data", damaged);
        assertThat(verdict.exitCode()).isOne();
        assertThat(verdict.stdout()).contains(file.getFileName() + " is damaged at offset");
        try (Broker broker = Setups.quick("")) {
            JsonNode outcome = json(store("salvage", "--data", damaged, "--json", broker.data()));
            assertThat(outcome.get("messages_known_lost").asInt()).isOne();
            try (Stomp client = new Stomp(broker.start().port())) {
                assertThat(client.drain("orders")).containsExactly("first", "third", "fourth");
            }
        }
        assertThat(Files.readString(file, ISO_8859_1)).isEqualTo(flipped);
    }

    private static Program.Result store(Object... arguments) {
        return Broker.command(
                Stream.concat(Stream.of("store"), Stream.of(arguments)).toArray());
    }

    private static JsonNode json(Program.Result result) throws IOException {
        return new ObjectMapper().readTree(result.succeeded());
    }

    private static void assertRefused(Program.Result result, int exitCode, String cause) {
        assertThat(result.stderr().lines()).last().asString().contains(cause);
        assertThat(result.exitCode()).isEqualTo(exitCode);
    }

    private static List<Path> filesWith(Path root, String text) throws IOException {
        List<Path> found = new ArrayList<>();
        try (Stream<Path> paths = Files.walk(root)) {
            for (Path file : paths.filter(Files::isRegularFile).toList()) {
                if (Files.readString(file, ISO_8859_1).contains(text)) {
                    found.add(file);
                }
            }
        }
        return found;
    }
}
