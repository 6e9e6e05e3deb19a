package io.dragoman.interop.support;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The files of the checkout under test. */
public final class Checkout {
    private static final Path ROOT = findRoot();

    private Checkout() {}

    /** A path such as {@code examples/gateway.toml}. */
    public static Path file(String relative) {
        return ROOT.resolve(relative);
    }

    /** The jar that the build put in the plugins folder, or among the optional ones, for an id such as {@code mqtt}. */
    public static Path pluginJar(String id) {
        try (Stream<Path> files = Files.walk(file("plugins"), 2)) {
            List<Path> jars = files.filter(path -> path.getFileName().toString().matches("[a-z]+-" + id + "-.*\\.jar"))
                    .toList();
            if (jars.size() != 1) {
                throw new AssertionError("expected one jar for the plugin " + id + ", found " + jars);
            }
            return jars.get(0);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Path findRoot() {
        Path folder = Path.of("").toAbsolutePath();
        return Files.isDirectory(folder.resolve("interop")) ? folder : folder.getParent();
    }
}
