package io.dragoman.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a program that embeds the broker sees, and needs. */
class PublicSurfaceTest {
    private static final Pattern OWN_TYPE =
            Pattern.compile("(?<![\\w.])(?:io|org|ch|com|info)(?:\\.[a-z0-9]+)+(?=\\.[A-Z])");

    @Test
    void noPublicSignatureShowsAnInternalType() throws Exception {
        List<String> signatures = new ArrayList<>();
        try (Stream<Path> sources = Files.list(Path.of("src/main/java/io/dragoman/server"))) {
            for (Path source : sources.toList()) {
                String name = source.getFileName().toString();
                if (name.matches("[A-Z]\\w+\\.java")) {
                    collect(Class.forName("io.dragoman.server." + name.replace(".java", "")), signatures);
                }
            }
        }

        assertThat(signatures).anyMatch(signature -> signature.contains("Dragoman$Builder.start"));
        assertThat(signatures.stream()
                        .flatMap(signature -> OWN_TYPE.matcher(signature).results())
                        .map(MatchResult::group))
                .containsOnly("io.dragoman.server", "io.dragoman.api.message", "io.dragoman.api.session");
    }

    @Test
    void theDocumentedExampleRunsWithoutTheCommandLinesLibrariesAndThenEndsByItself(@TempDir Path folder)
            throws Exception {
        List<String> all = List.of(System.getProperty("java.class.path").split(File.pathSeparator));
        List<String> needed = all.stream()
                .filter(entry -> !entry.matches(".*(logback-|picocli)[^/\\\\]*\\.jar"))
                .toList();
        Path source = Files.writeString(folder.resolve("Shop.java"), Embedded.documented("embedding.md", "java"));
        Path errors = folder.resolve("errors");
        Process example = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        String.join(File.pathSeparator, needed),
                        source.toString(),
                        folder.resolve("data").toString())
                .redirectError(errors.toFile())
                .start();
        try {
            assertThat(example.waitFor(2, TimeUnit.MINUTES)).isTrue();
            assertThat(example.exitValue()).as(Files.readString(errors)).isZero();
            assertThat(new String(example.getInputStream().readAllBytes(), UTF_8))
                    .isEqualToNormalizingNewlines(Embedded.documented("embedding.md", "text"));
            assertThat(needed).hasSizeLessThan(all.size());
        } finally {
            example.destroyForcibly();
        }
    }

    private static void collect(Class<?> type, List<String> signatures) {
        if (!Modifier.isPublic(type.getModifiers())) {
            return;
        }
        signatures.add(type.getGenericSuperclass() + " " + List.of(type.getGenericInterfaces()));
        Stream.of(type.getMethods()).map(Executable::toGenericString).forEach(signatures::add);
        Stream.of(type.getConstructors()).map(Executable::toGenericString).forEach(signatures::add);
        Stream.of(type.getFields()).map(Field::toGenericString).forEach(signatures::add);
        Stream.of(type.getDeclaredClasses()).forEach(inner -> collect(inner, signatures));
    }
}
