package io.dragoman.interop.packaging;

import io.dragoman.interop.support.Artifact;
import io.dragoman.interop.support.Checkout;
import io.dragoman.interop.support.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The tar.gz, unpacked. */
record Installation(Path home) {
    static final String VERSION = Artifact.in("").version();
    static final String NAME = "dragoman-" + VERSION;

    /** The file that the build made, by its extension. */
    static Path archive(String extension) {
        return Checkout.file("distribution/target/" + NAME + "." + extension);
    }

    static Installation unpackedIn(Path folder) throws IOException {
        Path parent = Files.createDirectories(folder).toRealPath();
        Program.run("tar", "-xzpf", archive("tar.gz"), "-C", parent).succeeded();
        return new Installation(parent.resolve(NAME));
    }

    Path file(String relative) {
        return home.resolve(relative);
    }

    /** Every file below one of its folders, in order. */
    List<Path> filesIn(String folder) throws IOException {
        try (Stream<Path> paths = Files.walk(file(folder))) {
            return paths.filter(Files::isRegularFile).sorted().toList();
        }
    }

    /** Runs {@code dragoman check} on a file. */
    Program.Result check(Path configuration, Map<String, String> environment) {
        return Program.start(environment, file("bin/dragoman"), "check", configuration)
                .awaitExit();
    }
}
