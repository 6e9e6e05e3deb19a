package io.dragoman.conformance;

import io.dragoman.server.Dragoman;
import java.nio.file.Path;

/** The plugin jars that the build has made. */
final class Bundled {
    static final int PATIENCE_SECONDS = 30;
    static final Path CHECKOUT = Path.of("").toAbsolutePath().getParent();

    private Bundled() {}

    static Path jar(String protocol) {
        return CHECKOUT.resolve(
                "protocol-%s/target/protocol-%1$s-%s-plugin.jar".formatted(protocol, Dragoman.version()));
    }
}
