package io.dragoman.interop.support;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** A broker that also has the plugins for NATS and CoAP, each with the listener that it needs. */
public final class OptionalPlugins {
    /** Where those listeners are among a broker's, for {@link Broker#port(int)}. A test's own come after them. */
    public static final int NATS = 1;

    public static final int COAP = 2;

    /** Holds the jars of all protocols. */
    public static final Path FOLDER = copyAll();

    private static final String LISTENERS = """
            [[listener]]
            bind = "127.0.0.1:0"
            protocols = ["nats"]
            [[listener]]
            bind = "127.0.0.1:0"
            protocols = ["coap"]
            transport = "udp"
            """;

    private OptionalPlugins() {}

    /** One that has not been started, with these further TOML tables. */
    public static Broker broker(String tables) {
        return new Broker().plugins(FOLDER).config(LISTENERS + tables);
    }

    private static Path copyAll() {
        try (Stream<Path> files = Files.walk(Checkout.file("plugins"), 2)) {
            Path folder = Files.createTempDirectory(Checkout.file("interop/target"), "plugins");
            for (Path jar : files.filter(file -> file.toString().matches(".*/protocol-[^/]*\\.jar"))
                    .toList()) {
                Files.copy(jar, folder.resolve(jar.getFileName()));
            }
            return folder;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
