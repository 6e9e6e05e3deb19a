package io.dragoman.interop.packaging;

import static org.assertj.core.api.Assertions.assertThat;

import io.dragoman.interop.support.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Arrays;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The archive of classes is used while it fits, and is passed over in silence when it does not. */
@Tag("system")
class ClassArchiveTest {
    private static final String JAVA_HOME = System.getProperty("java.home");

    private static Installation installation;
    private static byte[] archive;

    @TempDir
    Path folder;

    @BeforeAll
    static void makeArchive(@TempDir Path place) throws IOException {
        installation = Installation.unpackedIn(place);
        Program.Result made = Program.start(Map.of("JAVA_HOME", JAVA_HOME), installation.file("bin/archive-classes"))
                .awaitExit();
        assertThat(made.succeeded() + made.stderr()).isEmpty();
        archive = Files.readAllBytes(installation.file("lib/classes.jsa"));
    }

    @BeforeEach
    void restoreArchive() throws IOException {
        replaceArchive(archive);
    }

    @Test
    void itIsUsed() throws IOException {
        assertThat(isUsed(JAVA_HOME, "")).isTrue();
    }

    @Test
    void notAfterAJarHasChangedAndKeptItsSizeAndTime() throws IOException {
        Path jar = installation.file("lib/dragoman-server.jar");
        FileTime written = Files.getLastModifiedTime(jar);
        assertThat(isUsed(JAVA_HOME, "")).isTrue();

        Files.setLastModifiedTime(Files.write(jar, Files.readAllBytes(jar)), written);

        assertThat(isUsed(JAVA_HOME, "")).isFalse();
    }

    @Test
    void notWhenItIsDamagedOrCutShort() throws IOException {
        byte[] damaged = archive.clone();
        Arrays.fill(damaged, archive.length / 4, archive.length / 2, (byte) 0x55);
        replaceArchive(damaged);
        assertThat(isUsed(JAVA_HOME, "")).isFalse();

        replaceArchive(Arrays.copyOf(archive, archive.length / 2));
        assertThat(isUsed(JAVA_HOME, "")).isFalse();
    }

    @Test
    void notByAnotherJava() throws IOException {
        Path java = Files.createDirectories(folder.resolve("jdk/bin")).resolve("java");
        Files.writeString(java, "#!/bin/sh\nexec '" + JAVA_HOME + "/bin/java' \"$@\"\n");
        assertThat(java.toFile().setExecutable(true)).isTrue();
        replaceArchive(archive);

        assertThat(isUsed(folder.resolve("jdk").toString(), "")).isFalse();
    }

    @Test
    void notWithOptionsThatDoNotFitIt() throws IOException {
        assertThat(isUsed(JAVA_HOME, "-XX:-UseCompressedOops")).isFalse();
        assertThat(isUsed(JAVA_HOME, "-XX:-UseCompressedOops -Xshare:on")).isFalse();
    }

    /** Either way, the command must work and print nothing but its answer. */
    private boolean isUsed(String javaHome, String options) throws IOException {
        Path log = Files.createTempFile(folder, "classes", ".log");
        Program.Result result = Program.start(
                        Map.of("JAVA_HOME", javaHome, "JAVA_OPTS", options + " -Xlog:class+load:file=" + log),
                        installation.file("bin/dragoman"),
                        "--version")
                .awaitExit();
        assertThat(result.succeeded() + result.stderr()).isEqualTo("Dragoman " + Installation.VERSION + "\n");
        String classes = Files.readString(log);
        assertThat(classes).contains("cli.Main source: ");
        return classes.contains("cli.Main source: shared objects file");
    }

    private static void replaceArchive(byte[] content) throws IOException {
        Files.delete(installation.file("lib/classes.jsa"));
        Files.write(installation.file("lib/classes.jsa"), content);
    }
}
