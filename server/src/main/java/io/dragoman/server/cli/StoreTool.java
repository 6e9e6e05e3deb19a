package io.dragoman.server.cli;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.dragoman.kernel.KernelSettings;
import io.dragoman.kernel.journal.Volumes;
import io.dragoman.server.Dragoman;
import io.dragoman.server.config.Configuration;
import io.dragoman.server.config.StoreSettings;
import io.dragoman.server.plugin.PluginHost;
import io.dragoman.server.storage.Stores;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** A command that works on the store which {@code run} would use, given the same options. */
abstract class StoreTool implements Callable<Integer> {
    // A killed broker's lease outlives it by a few seconds.
    private static final int LEASE_ATTEMPTS = 10;
    private static final long LEASE_POLL_MILLIS = 500;

    @Option(
            names = "--config",
            paramLabel = "FILE",
            description = "The broker's configuration, which has the store's type, key and journals.")
    private @Nullable Path configurationFile;

    @Option(names = "--data", paramLabel = "DIR", description = "The data folder. Default: ./data.")
    private Path dataFolder = Path.of("data");

    @Mixin
    private PluginsOption plugins = new PluginsOption();

    @Override
    public final Integer call() throws IOException, InterruptedException {
        Logging.configure(false);
        try (PluginHost host = PluginHost.open(plugins.folder(), Dragoman.version())) {
            Configuration configuration = configurationFile == null
                    ? Configuration.defaults(host.protocolsByPlugin())
                    : Configuration.read(
                            configurationFile, System.getenv(), host.protocolsByPlugin(), host.storeProviders());
            return run(new Stores(configuration.store(), dataFolder), configuration.kernelSettings());
        }
    }

    /** Returns the exit code. */
    abstract int run(Stores stores, KernelSettings settings) throws IOException, InterruptedException;

    /** Takes a store that exists. */
    static Volumes lockExisting(Stores stores) throws InterruptedException {
        stores.requireExisting();
        return lock(stores);
    }

    /** Takes a store, and makes it if it is new. */
    static Volumes lock(Stores stores) throws InterruptedException {
        stores.requireLasting();
        int attempts = stores.settings().home() instanceof StoreSettings.Provided ? LEASE_ATTEMPTS : 1;
        Optional<Volumes> volumes = stores.tryAcquireForUpkeep();
        for (int attempt = 1; attempt < attempts && volumes.isEmpty(); attempt++) {
            MILLISECONDS.sleep(LEASE_POLL_MILLIS);
            volumes = stores.tryAcquireForUpkeep();
        }
        return volumes.orElseThrow(() -> CommandFailure.failed(
                stores.place() + " is in use by a broker. Stop that, or work on a copy from dragoman store backup"));
    }
}
