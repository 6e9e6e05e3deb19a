package io.dragoman.server.config;

import io.dragoman.cluster.ClusterSettings;
import io.dragoman.kernel.KernelSettings;
import io.dragoman.kernel.limit.ClientLimits;
import io.dragoman.kernel.limit.HeapShare;
import io.dragoman.kernel.partition.Share;
import io.dragoman.kernel.policy.Policy;
import io.dragoman.kernel.routing.RouteTable;
import io.dragoman.server.access.Accounts;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.pf4j.ExtensionPoint;

/** A broker's settings, checked and with the defaults filled in. */
public record Configuration(
        List<Listener> listeners,
        InetSocketAddress adminAddress,
        @Nullable TlsIdentity adminTls,
        Limits limits,
        ClientLimits clientLimits,
        Accounts accounts,
        StoreSettings store,
        @Nullable ClusterSettings cluster,
        Routing routing,
        List<Policy> policies,
        List<BridgeSettings> bridges,
        PluginSetup plugins) {

    /** The settings of a broker that is given no file. The plugins are configured with theirs. */
    public static Configuration defaults(Map<String, ? extends List<? extends ExtensionPoint>> plugins) {
        return new ConfigurationReader(plugins).read(Table.absent());
    }

    /**
     * Reads a file, or throws {@link ConfigurationException} for its first mistake.
     *
     * @param environment the values of {@code ${NAME}}
     * @param plugins the extensions of each installed plugin, by its id. Each is configured from its plugin's table
     */
    public static Configuration read(
            Path file, Map<String, String> environment, Map<String, ? extends List<? extends ExtensionPoint>> plugins) {
        return new ConfigurationReader(plugins).read(TomlFile.read(file, environment));
    }

    /** The same for text that is in no file, and has no environment. */
    public static Configuration parse(String toml, Map<String, ? extends List<? extends ExtensionPoint>> plugins) {
        return new ConfigurationReader(plugins).read(TomlFile.parse(toml));
    }

    /** The routes, with their transformers named but missing. */
    public RouteTable routes() {
        return routing.table();
    }

    /** What a kernel that takes no messages is to run with. */
    public KernelSettings kernelSettings() {
        return kernelSettings(routes());
    }

    /** What the kernel is to run with. Waiting messages may take an eighth of the heap. */
    public KernelSettings kernelSettings(RouteTable routes) {
        return new KernelSettings(
                routes,
                policies,
                store.journal(),
                HeapShare.allOf(Runtime.getRuntime().maxMemory()),
                accounts.policy(),
                clientLimits,
                Share.WHOLE);
    }
}
