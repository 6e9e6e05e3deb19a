package io.dragoman.testkit;

import static java.util.Objects.requireNonNull;
import static org.junit.jupiter.api.Assertions.fail;

import io.dragoman.api.protocol.ProtocolViolation;
import io.dragoman.server.Client;
import io.dragoman.server.Dragoman;
import io.dragoman.server.PluginStatus;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * A real broker in the test's JVM, on free ports of loopback and in a temporary folder.
 *
 * <pre>{@code
 * @RegisterExtension
 * static final TestBroker BROKER = new TestBroker().withPluginsFromClassPath();
 * }</pre>
 *
 * <p>In a static field it serves all tests of the class, and otherwise each test gets a new one. A test fails if the
 * broker stops, or if a protocol throws anything but a {@link ProtocolViolation}. Set it up before the first test; any
 * thread may use it during one.
 */
public final class TestBroker implements BeforeAllCallback, BeforeEachCallback, AfterEachCallback, AfterAllCallback {
    private final List<Path> jars = new ArrayList<>();
    private final Map<String, Long> faultsSeen = new HashMap<>();
    private final List<String> unreportedFaults = new ArrayList<>();
    private final List<Client> clients = new CopyOnWriteArrayList<>();
    private String configuration = "";
    private boolean fromClassPath;
    private @Nullable ExtensionContext owner;
    private @Nullable Path folder;
    private volatile @Nullable Dragoman broker;
    private volatile @Nullable Throwable failure;

    /** One with the built-in settings and no plugins. */
    public TestBroker() {}

    /** Gives it settings, as a file would hold them. Its ports are free ones, whatever these say. */
    public TestBroker withConfiguration(String toml) {
        configuration = toml;
        return this;
    }

    /** Has it start with a copy of this jar in its plugins folder. */
    public TestBroker withPlugin(Path jar) {
        jars.add(jar);
        return this;
    }

    /** Has it start with the plugins on the test's class path, too. */
    public TestBroker withPluginsFromClassPath() {
        fromClassPath = true;
        return this;
    }

    /** The running broker. Throws {@link IllegalStateException} outside a test. */
    public Dragoman dragoman() {
        Dragoman running = broker;
        if (running == null) {
            throw new IllegalStateException("the broker is not running: put it in a field with @RegisterExtension");
        }
        return running;
    }

    /** Where clients connect: its first listener. */
    public InetSocketAddress address() {
        return dragoman().listenerAddresses().get(0);
    }

    /**
     * An anonymous client in this process, which is closed after the test.
     *
     * @throws InterruptedException if the thread is interrupted while it waits
     */
    public Client connect() throws InterruptedException {
        Client client = dragoman().connect();
        clients.add(client);
        return client;
    }

    /**
     * Copies a jar into the plugins folder, in place of any of its name, and returns when it serves.
     *
     * @throws IOException if it cannot be copied, or with the broker's reason if it fails to start
     */
    public synchronized void install(Path jar) throws IOException {
        Files.copy(jar, copyOf(jar), StandardCopyOption.REPLACE_EXISTING);
        dragoman().rescanPlugins();
        requireStarted();
    }

    /**
     * Deletes the copy of a jar from the plugins folder, and returns when the broker has acted on that. A plugin that decides
     * on access, or holds the store, goes on serving.
     *
     * @throws IOException if there is no such copy
     */
    public synchronized void remove(Path jar) throws IOException {
        noteFaults();
        Files.delete(copyOf(jar));
        dragoman().rescanPlugins();
    }

    @Override
    public void beforeAll(ExtensionContext context) throws IOException {
        beforeEach(context);
    }

    @Override
    public synchronized void beforeEach(ExtensionContext context) throws IOException {
        if (owner == null) {
            owner = context;
            start();
        }
    }

    @Override
    public synchronized void afterEach(ExtensionContext context) throws IOException {
        try {
            clients.forEach(Client::close);
            clients.clear();
            if (broker != null) {
                requireNoFault();
            }
        } finally {
            afterAll(context);
        }
    }

    @Override
    public synchronized void afterAll(ExtensionContext context) throws IOException {
        if (context.equals(owner)) {
            owner = null;
            stop();
        }
    }

    synchronized void start() throws IOException {
        folder = Folders.create();
        Path plugins = Files.createDirectory(folder.resolve("plugins"));
        for (Path jar : jars) {
            Files.copy(jar, copyOf(jar));
        }
        Dragoman.Builder builder = Dragoman.builder()
                .configurationText(configuration)
                .onFreePorts()
                .dataFolder(folder.resolve("data"))
                .pluginsFolder(plugins);
        broker = (fromClassPath ? builder.pluginsFromClassPath() : builder).start();
        broker.failure().thenAccept(cause -> failure = cause);
        requireStarted();
    }

    synchronized void stop() throws IOException {
        if (broker != null) {
            broker.close();
            broker = null;
        }
        if (folder != null) {
            Folders.delete(folder);
            folder = null;
        }
        faultsSeen.clear();
        failure = null;
    }

    /** Each fault is reported once. */
    synchronized void requireNoFault() {
        noteFaults();
        String faults = String.join("\n", unreportedFaults);
        unreportedFaults.clear();
        if (failure != null) {
            fail("the broker has stopped", failure);
        }
        if (!faults.isEmpty()) {
            fail(faults);
        }
    }

    private void noteFaults() {
        for (PluginStatus plugin : dragoman().plugins()) {
            if (plugin.faults() > faultsSeen.getOrDefault(plugin.id(), 0L)) {
                unreportedFaults.add("the plugin " + plugin.id() + " threw "
                        + plugin.lastFault().orElse("something"));
            }
            faultsSeen.put(plugin.id(), plugin.faults());
        }
    }

    private void requireStarted() throws IOException {
        for (PluginStatus plugin : dragoman().plugins()) {
            if (plugin.error().isPresent()) {
                throw new IOException("the plugin " + plugin.id() + " failed: "
                        + plugin.error().get());
            }
        }
    }

    private Path copyOf(Path jar) {
        return requireNonNull(folder, "the broker is not running")
                .resolve("plugins")
                .resolve(jar.getFileName().toString());
    }
}
