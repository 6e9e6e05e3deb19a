package io.dragoman.server;

import io.dragoman.admin.AdminApi;
import io.dragoman.admin.AdminHost;
import io.dragoman.kernel.Kernel;
import io.dragoman.kernel.journal.Progress;
import io.dragoman.kernel.journal.StoreException;
import io.dragoman.kernel.journal.Volumes;
import io.dragoman.server.access.AdminLogins;
import io.dragoman.server.access.Logins;
import io.dragoman.server.config.Configuration;
import io.dragoman.server.config.ConfigurationException;
import io.dragoman.server.config.Listener;
import io.dragoman.server.config.Units;
import io.dragoman.server.network.EventLoops;
import io.dragoman.server.network.Host;
import io.dragoman.server.network.Ports;
import io.dragoman.server.plugin.PluginHost;
import io.dragoman.server.storage.StoreWatch;
import io.dragoman.server.storage.Stores;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A running broker. Any thread but the broker's own may use it.
 *
 * <pre>{@code
 * try (Dragoman broker = Dragoman.builder().configuration(Path.of("gateway.toml")).start()) {
 *     int port = broker.listenerAddresses().get(0).getPort();
 * }
 * }</pre>
 */
public final class Dragoman implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Dragoman.class);

    /** How to stop each part that has started, the latest first. */
    private final Deque<Runnable> stops = new ArrayDeque<>();

    private final CompletableFuture<Throwable> failure = new CompletableFuture<>();
    private final CompletableFuture<Boolean> closing = new CompletableFuture<>();
    private final List<InetSocketAddress> listenerAddresses = new ArrayList<>();
    private List<String> protocols = List.of();
    private @Nullable InetSocketAddress adminAddress;
    private @Nullable Reloader reloader;
    private volatile boolean serving;

    private Dragoman() {}

    /** Starts from the built-in settings, {@code ./data} and {@code ./plugins}. */
    public static Builder builder() {
        return new Builder();
    }

    /** The version of this build. */
    public static String version() {
        try (InputStream text = Objects.requireNonNull(Dragoman.class.getResourceAsStream("version.txt"))) {
            return new String(text.readAllBytes(), StandardCharsets.UTF_8).strip();
        } catch (IOException unreadable) {
            throw new UncheckedIOException(unreadable);
        }
    }

    /** Where clients connect, in the configuration's order and with the real port in place of a 0. */
    public List<InetSocketAddress> listenerAddresses() {
        return List.copyOf(listenerAddresses);
    }

    /** Where the admin port is, with the real port in place of a 0. */
    public InetSocketAddress adminAddress() {
        return Objects.requireNonNull(adminAddress);
    }

    /** The names of the installed protocols, in alphabetical order. */
    public List<String> protocols() {
        return protocols;
    }

    /**
     * Completes with the cause, which has been logged, if a disk error or a bug stops the broker. It then confirms
     * nothing more, and should be closed.
     */
    public CompletionStage<Throwable> failure() {
        return failure.minimalCompletionStage();
    }

    /**
     * Rereads routes, policies, users and certificates from the configuration file, and keeps the connections.
     *
     * @return the changed settings that take effect only at the next start
     * @throws AdminHost.ReloadRefused for a mistake, which has been logged. Nothing has changed then
     */
    public List<String> reload() throws AdminHost.ReloadRefused {
        return Objects.requireNonNull(reloader).reload().restartNeeded();
    }

    /** Tells the clients, closes their connections and returns when all is on disk. A second call has no effect. */
    @Override
    public synchronized void close() {
        serving = false;
        closing.complete(true);
        while (!stops.isEmpty()) {
            try {
                stops.pop().run();
            } catch (RuntimeException problem) {
                fail(problem);
            }
        }
    }

    // The order matters: ports open only after recovery, and close before the kernel, which needs its thread to close.
    private void start(Builder settings) throws IOException, EventLoops.BadThreadCount {
        PluginHost plugins = PluginHost.open(settings.pluginsFolder, version());
        stops.push(plugins::close);
        protocols = plugins.protocolNames();
        Reloader changes = new Reloader(settings.configurationFile, plugins);
        Configuration configuration = changes.atStart();

        EventLoops threads = EventLoops.create();
        stops.push(threads::close);
        Stores stores = new Stores(configuration.store(), settings.dataFolder);
        stores.warnOfWeakModes();
        Volumes volumes = Standby.acquire(stores, settings.onStandby, this::close);
        Kernel kernel = Kernel.open(
                volumes,
                configuration.kernelSettings(),
                threads.kernelScheduler(),
                this::fail,
                settings.recoveryProgress);
        stops.push(kernel::close);
        stops.push(StoreWatch.start(volumes, this::fail)::close);

        Logins logins = new Logins(configuration.accounts());
        Ports ports = new Ports(threads, loop -> kernel.shuttle(loop)::open, new Host(configuration.limits(), logins));
        stops.push(ports::close);
        for (Listener listener : configuration.listeners()) {
            listenerAddresses.add(ports.openListener(listener, plugins.protocols()));
        }
        changes.add(ports::prepareTls);
        changes.add(next -> () -> {
            kernel.enforce(next.accounts().policy());
            logins.replace(next.accounts());
            // A kernel that has stopped never answers.
            CompletableFuture.anyOf(kernel.reconfigure(next.routes(), next.policies()), failure, closing)
                    .join();
        });
        reloader = changes;
        AdminHost host = new RunningHost(() -> serving && !failure.isDone(), ports.roster(), plugins, changes);
        AdminApi admin = new AdminApi(
                kernel.inspector(), kernel.mailroom(), host, configuration.adminAddress(), new AdminLogins(logins));
        stops.push(admin::close);
        adminAddress = ports.openAdmin(configuration.adminAddress(), configuration.adminTls(), admin::serve);
        admin.keepBeans(Units.format(adminAddress));
        warnOfMissingProtocols(configuration, settings.pluginsFolder);
        serving = true;
    }

    private void warnOfMissingProtocols(Configuration configuration, Path pluginsFolder) {
        if (protocols.isEmpty()) {
            LOG.warn("No client can connect, because {} holds no working protocol jar", pluginsFolder);
            return;
        }
        for (Listener listener : configuration.listeners()) {
            for (String name : listener.protocols()) {
                if (!protocols.contains(name)) {
                    LOG.warn(
                            "{} does not serve {}, because {} holds no working jar for it",
                            Units.format(listener.address()),
                            name,
                            pluginsFolder);
                }
            }
        }
    }

    private void fail(Throwable cause) {
        if (cause instanceof StoreException) {
            LOG.error("Stopping: {}", cause.getMessage());
        } else {
            LOG.error("Stopping after an internal fault", cause);
        }
        failure.complete(cause);
    }

    /** Says where a broker finds its settings, messages and plugins. */
    public static final class Builder {
        private @Nullable Path configurationFile;
        private Progress recoveryProgress = Progress.IGNORED;
        private Path dataFolder = Path.of("data");
        private Path pluginsFolder = Path.of("plugins");
        private @Nullable Consumer<Standby> onStandby;

        private Builder() {}

        /** The TOML file to read in place of the built-in settings. */
        public Builder configuration(Path file) {
            configurationFile = file;
            return this;
        }

        /** Where messages are stored. It is created if need be, and one broker at a time can use it. */
        public Builder dataFolder(Path folder) {
            dataFolder = folder;
            return this;
        }

        /** Who hears how much of the store has been read, before the ports open. */
        public Builder recoveryProgress(Progress progress) {
            recoveryProgress = progress;
            return this;
        }

        /** The folder whose jars add the protocols. */
        public Builder pluginsFolder(Path folder) {
            pluginsFolder = folder;
            return this;
        }

        /**
         * Makes {@link #start} wait for a store that another broker has, where it would otherwise refuse. The listener
         * is called on the starting thread when the wait begins. {@link Standby#cancel} or an interrupt ends the wait.
         */
        public Builder standBy(Consumer<Standby> listener) {
            onStandby = listener;
            return this;
        }

        /**
         * Returns once every port accepts. If it throws, nothing is left running.
         *
         * @throws ConfigurationException for a mistake in the file
         * @throws StartupException for a port, folder or store that cannot be used
         */
        public Dragoman start() {
            Dragoman broker = new Dragoman();
            try {
                broker.start(this);
                return broker;
            } catch (IOException | StoreException | EventLoops.BadThreadCount refused) {
                throw new StartupException(refused);
            } finally {
                if (!broker.serving) {
                    broker.close();
                }
            }
        }
    }
}
