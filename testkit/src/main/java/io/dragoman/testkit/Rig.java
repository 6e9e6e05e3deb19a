package io.dragoman.testkit;

import io.dragoman.api.message.Address;
import io.dragoman.api.protocol.DatagramProtocol;
import io.dragoman.api.protocol.Protocol;
import io.dragoman.server.access.PasswordHash;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.Locale;
import java.util.UUID;
import org.junit.jupiter.api.extension.ExtensionContext;

/** What all cases of one {@link ProtocolConformance} share: the jar, and a broker that serves it. */
@SuppressWarnings("deprecation") // Before JUnit 5.13, a store closes nothing but a CloseableResource.
final class Rig implements AutoCloseable, ExtensionContext.Store.CloseableResource {
    static final String USER = "tester";
    static final int MAX_MESSAGE_BYTES = 1 << 20;
    static final int FULL_QUEUE_MESSAGES = 5;

    // The first segments of addresses: for anyone, for anyone with a small limit, for the user alone, and for nobody.
    static final String OPEN = "open";
    static final String SMALL = "small";
    static final String PRIVATE = "private";
    static final String FORBIDDEN = "forbidden";

    final ProtocolConformance suite;
    final String password = UUID.randomUUID().toString();
    final TestBroker broker = new TestBroker();
    final Path jar;

    /** An instance of the suite's own, which serves nobody. */
    final Protocol protocol;

    private final Path folder;
    private final URLClassLoader loader;
    private int addresses;

    private Rig(ProtocolConformance suite, Path folder) throws Exception {
        this.suite = suite;
        this.folder = folder;
        jar = suite.pluginJar(folder);
        loader = new URLClassLoader(
                new URL[] {jar.toUri().toURL()}, suite.getClass().getClassLoader());
        protocol = PluginJars.protocolIn(jar, loader);
    }

    static Rig start(ProtocolConformance suite) throws Exception {
        Path folder = Folders.create();
        Rig rig = null;
        try {
            rig = new Rig(suite, folder);
            rig.broker
                    .withConfiguration(rig.configuration())
                    .withPlugin(rig.jar)
                    .start();
            return rig;
        } catch (Exception | LinkageError problem) {
            if (rig == null) {
                Folders.delete(folder);
            } else {
                rig.close();
            }
            throw problem;
        }
    }

    boolean overUdp() {
        return protocol instanceof DatagramProtocol;
    }

    /** One that no other case has used, and that a few corrupted bytes cannot make of another. */
    Address newAddress(Address.Kind kind, String firstSegment) {
        return new Address(kind, firstSegment + "." + ("n" + ++addresses).repeat(4));
    }

    @Override
    public void close() throws IOException {
        broker.stop();
        loader.close();
        Folders.delete(folder);
    }

    private String configuration() {
        return String.format(
                Locale.ROOT,
                """
                [store]
                type = "memory"
                [limits]
                max_message_size = "%dKB"
                [[policy]]
                match = "queue://small.>"
                max_messages = %d
                when_full = "block"
                [auth]
                allow_anonymous = true
                [[auth.user]]
                name = "%s"
                password_hash = '%s'
                roles = ["admin"]
                [[auth.rule]]
                role = "anonymous"
                allow = ["send", "receive"]
                match = ["queue://open.>", "topic://open.>", "queue://small.>"]
                [[auth.rule]]
                role = "admin"
                allow = ["send", "receive", "manage"]
                match = ["queue://>", "topic://>"]
                [[listener]]
                bind = "127.0.0.1:0"
                protocols = ["%s"]
                %s
                %s
                """,
                MAX_MESSAGE_BYTES >> 10,
                FULL_QUEUE_MESSAGES,
                USER,
                PasswordHash.of(password, PasswordHash.MIN_ITERATIONS),
                protocol.name(),
                overUdp() ? "transport = \"udp\"" : "",
                suite.configuration());
    }
}
