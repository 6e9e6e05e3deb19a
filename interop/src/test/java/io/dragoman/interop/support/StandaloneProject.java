package io.dragoman.interop.support;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Builds a Maven project as a stranger would: outside the checkout, and against Dragoman's installed jars and poms.
 *
 * <p>They are installed into a local repository of the build's own, whose other folders are links into the user's. So
 * nothing is downloaded twice, and an older Dragoman in the user's repository is neither seen nor replaced.
 */
public final class StandaloneProject {
    private static final Path USERS_REPOSITORY =
            Path.of(System.getProperty("localRepository", System.getProperty("user.home") + "/.m2/repository"));

    private StandaloneProject() {}

    /** Copies a project such as {@code examples/embedded} into the folder, runs Maven there, and gives the copy. */
    public static Path build(String project, Path folder, String... arguments) {
        Path copy = folder.resolve(Path.of(project).getFileName());
        Path repository = folder.resolve("repository");
        List<Object> command = new ArrayList<>(List.of("mvn", "-B", "-q", "-f", copy.resolve("pom.xml")));
        command.add("-Dmaven.repo.local=" + repository);
        command.addAll(List.of(arguments));
        Map<String, String> environment = Map.of(
                "JAVA_HOME", System.getProperty("java.home"), "MAVEN_OPTS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC");
        try {
            copySources(Checkout.file(project), copy);
            List<Path> links = new ArrayList<>(linkAllBut("io", USERS_REPOSITORY, repository));
            links.addAll(linkAllBut("dragoman", USERS_REPOSITORY.resolve("io"), repository.resolve("io")));
            for (Artifact artifact : Artifact.published()) {
                artifact.installInto(repository);
            }
            try {
                Program.start(environment, command.toArray()).awaitExit().succeeded();
                return copy;
            } finally {
                for (Path link : links) {
                    Files.delete(link);
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void copySources(Path project, Path copy) throws IOException {
        try (Stream<Path> files = Files.walk(project)) {
            for (Path file : files.toList()) {
                if (!file.startsWith(project.resolve("target"))) {
                    Files.copy(file, copy.resolve(project.relativize(file)));
                }
            }
        }
    }

    private static List<Path> linkAllBut(String name, Path targets, Path folder) throws IOException {
        Files.createDirectories(folder);
        List<Path> links = new ArrayList<>();
        try (Stream<Path> entries = Files.list(targets)) {
            for (Path target : entries.filter(entry -> !entry.endsWith(name)).toList()) {
                links.add(Files.createSymbolicLink(folder.resolve(target.getFileName()), target));
            }
        }
        return links;
    }
}
