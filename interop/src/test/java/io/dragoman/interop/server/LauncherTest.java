package io.dragoman.interop.server;

import static org.assertj.core.api.Assertions.assertThat;

import io.dragoman.interop.support.Checkout;
import io.dragoman.interop.support.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** When the script builds and what it then runs, in a checkout whose Maven and Java only note that they were called. */
class LauncherTest {
    @TempDir
    Path folder;

    private final Map<String, String> environment = new HashMap<>();
    private Path checkout;
    private Path launcher;
    private Path source;

    @BeforeEach
    void makeCheckout() throws IOException {
        checkout = folder.toRealPath().resolve("my checkout");
        Files.createDirectories(checkout.resolve("bin"));
        Files.copy(Checkout.file("bin/dragoman"), checkout.resolve("bin/dragoman"), StandardCopyOption.COPY_ATTRIBUTES);
        write(checkout.resolve("pom.xml"), "");
        source = write(checkout.resolve("protocol-mqtt/src/main/java/Source.java"), "");
        script(folder.resolve("jdk/bin/java"), "printf '%s\\n' \"pid $$\" \"$@\"");
        script(folder.resolve("jdk/bin/mvn"), """
                echo build >> builds
                echo "words from Maven"
                [ -z "$BUILD_FAILS" ] || exit 1
                while [ -e hold ]; do sleep 0.05; done
                mkdir -p plugins/target
                touch server/target/dragoman-server.jar plugins/target/built.txt
                """);
        launcher = Files.createSymbolicLink(folder.resolve("link"), Path.of("my checkout/bin/dragoman"));
        environment.put("JAVA_HOME", folder.resolve("jdk").toString());
        environment.put("PATH", folder.resolve("jdk/bin") + ":" + System.getenv("PATH"));
        environment.put("DRAGOMAN_SKIP_BUILD", "");
    }

    @Test
    void itBuildsOnceAndBecomesTheJvm() throws IOException {
        environment.put("JAVA_OPTS", " -Xmx1g\n -Dglob=* ");
        Program first = start("run", "--data", "a folder");
        Program.Result result = first.awaitExit();
        assertThat(result.succeeded().lines())
                .startsWith("pid " + first.pid(), "-XX:+ExitOnOutOfMemoryError")
                .endsWith(
                        "-Ddragoman.home=" + checkout,
                        "-Xmx1g",
                        "-Dglob=*",
                        "-cp",
                        checkout + "/server/target/dragoman-server.jar:" + checkout + "/server/target/lib/*",
                        "io.dragoman.server.cli.Main",
                        "run",
                        "--data",
                        "a folder");
        assertThat(result.stderr()).contains("words from Maven");

        assertThat(start().awaitExit().stderr()).isEmpty();
        assertThat(builds()).hasSize(1);
    }

    @Test
    void aChangedOrDeletedSourceIsBuiltAndAChangedTestIsNot() throws IOException {
        buildLongAgo();
        write(checkout.resolve("protocol-mqtt/src/test/java/SourceTest.java"), "");
        start().awaitExit().succeeded();
        assertThat(builds()).hasSize(1);

        write(source, "changed");
        start().awaitExit().succeeded();
        assertThat(builds()).hasSize(2);

        buildLongAgo();
        Files.delete(source);
        start().awaitExit().succeeded();
        assertThat(builds()).hasSize(3);
    }

    @Test
    void twoStartsAtOnceShareOneBuild() throws IOException {
        Path hold = write(checkout.resolve("hold"), "");
        Program first = start().awaitOutput("words from Maven");
        Program second = start().awaitOutput("waiting for another build");
        Files.delete(hold);
        first.awaitExit().succeeded();
        second.awaitExit().succeeded();
        assertThat(builds()).hasSize(1);
    }

    @Test
    void aFailedBuildRunsNothingAndIsTriedAgain() throws IOException {
        buildLongAgo();
        write(source, "does not compile");
        environment.put("BUILD_FAILS", "1");
        for (int attempt = 0; attempt < 2; attempt++) {
            Program.Result result = start().awaitExit();
            assertThat(result.exitCode()).isEqualTo(1);
            assertThat(result.stdout()).isEmpty();
            assertThat(result.stderr()).endsWith("dragoman: the build failed.\n");
        }
    }

    @Test
    void theBuildCanBeSkipped() {
        environment.put("DRAGOMAN_SKIP_BUILD", "1");
        assertThat(start().awaitExit().stderr()).contains("dragoman-server.jar is missing");
        assertThat(checkout.resolve("builds")).doesNotExist();
    }

    @Test
    void aWrongJavaHomeIsNamed() {
        environment.put("JAVA_HOME", folder.resolve("nowhere").toString());
        assertThat(start().awaitExit().stderr()).contains("cannot find " + folder.resolve("nowhere/bin/java"));
    }

    /** So that the next change is newer, however coarse the file system's clock is. */
    private void buildLongAgo() throws IOException {
        start().awaitExit().succeeded();
        try (Stream<Path> files = Files.walk(checkout)) {
            for (Path file : files.toList()) {
                Files.setLastModifiedTime(file, FileTime.from(Instant.EPOCH));
            }
        }
    }

    private Program start(String... arguments) {
        return Program.start(
                environment,
                Stream.concat(Stream.of(launcher), Stream.of(arguments)).toArray());
    }

    private List<String> builds() throws IOException {
        return Files.readAllLines(checkout.resolve("builds"));
    }

    private static void script(Path file, String commands) throws IOException {
        assertThat(write(file, "#!/bin/sh\n" + commands).toFile().setExecutable(true))
                .isTrue();
    }

    private static Path write(Path file, String text) throws IOException {
        Files.createDirectories(file.getParent());
        return Files.writeString(file, text);
    }
}
