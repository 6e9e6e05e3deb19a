package io.dragoman.interop.bridge;

import io.dragoman.interop.support.Checkout;
import io.dragoman.interop.support.Program;
import java.nio.file.Path;

/** Other people's brokers, as {@code bench/peer} installs them. */
final class Peers {
    private Peers() {}

    /** Installs one if need be, and gives its folder. */
    static Path home(String name) {
        Program.run(Checkout.file("bench/peer"), "install", name).succeeded();
        String cache = System.getenv().getOrDefault("XDG_CACHE_HOME", System.getenv("HOME") + "/.cache");
        return Path.of(cache, "dragoman-bench", name);
    }
}
