package io.dragoman.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import io.dragoman.kernel.journal.ItemKind;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The folders under {@code format-1} are never changed: every version must open what they hold. */
class StoreFormatTest {
    @ParameterizedTest
    @ValueSource(strings = {"plain", "encrypted"})
    void aStoreOfFormatOneOpensWhole(String fixture) throws IOException, URISyntaxException {
        EveryRecord.check(load(fixture).start());
    }

    @ParameterizedTest
    @ValueSource(strings = {"plain", "encrypted"})
    void soItDoesWithoutItsCheckpoint(String fixture) throws IOException, URISyntaxException {
        TestKernel kernel = load(fixture);
        kernel.disk.delete(kernel.disk.endingIn(".checkpoint").get(0));

        EveryRecord.check(kernel.start());
    }

    @Test
    void theFixtureHoldsEveryKindOfItem() throws IOException, URISyntaxException {
        assertThat(EnumSet.complementOf(EnumSet.copyOf(Copy.of(load("plain")).kinds())))
                .containsExactly(ItemKind.UNFINISHED_IMPORT, ItemKind.EXPORT, ItemKind.IMPORT, ItemKind.DECIDED_BRANCH);
    }

    /** With {@code -Ddragoman.fixtures=FOLDER} it also saves the store, as the fixture of a new format. */
    @ParameterizedTest
    @ValueSource(strings = {"plain", "encrypted"})
    void aStoreOfThisVersionOpensWhole(String fixture) throws IOException {
        TestKernel kernel = kernelFor(fixture);
        EveryRecord.fill(kernel);
        String folder = System.getProperty("dragoman.fixtures");
        if (folder != null) {
            save(kernel.disk, Path.of(folder, fixture, "journal"));
            save(kernel.otherDisks.get("fast"), Path.of(folder, fixture, "fast", "journal"));
        }

        EveryRecord.check(kernel.cutPowerAndRestart());
    }

    private static TestKernel kernelFor(String fixture) {
        TestKernel kernel = EveryRecord.newKernel();
        kernel.key = fixture.equals("encrypted") ? TestKernel.key(0) : null;
        return kernel;
    }

    private static TestKernel load(String fixture) throws IOException, URISyntaxException {
        Path folder = Path.of(
                StoreFormatTest.class.getResource("/format-1/" + fixture).toURI());
        TestKernel kernel = kernelFor(fixture);
        load(folder.resolve("journal"), kernel.disk);
        load(folder.resolve("fast/journal"), kernel.otherDisks.get("fast"));
        return kernel;
    }

    private static void load(Path folder, FakeDisk disk) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            for (Path file : files.toList()) {
                disk.put(file.getFileName().toString(), Files.readAllBytes(file));
            }
        }
    }

    private static void save(FakeDisk disk, Path folder) throws IOException {
        Files.createDirectories(folder);
        for (String name : disk.list()) {
            if (!name.startsWith("spare-")) {
                Files.write(folder.resolve(name), disk.bytes(name));
            }
        }
    }
}
