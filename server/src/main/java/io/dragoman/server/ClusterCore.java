package io.dragoman.server;

import io.dragoman.admin.ClusterHost;
import io.dragoman.api.message.Dialect;
import io.dragoman.cluster.ClusterSettings;
import io.dragoman.cluster.Node;
import io.dragoman.kernel.KernelSettings;
import io.dragoman.kernel.access.AccessPolicy;
import io.dragoman.kernel.link.Shuttle;
import io.dragoman.kernel.operator.Inspector;
import io.dragoman.kernel.operator.Mailroom;
import io.dragoman.kernel.policy.Policy;
import io.dragoman.kernel.routing.RouteTable;
import io.dragoman.server.config.Configuration;
import io.dragoman.server.loop.EventLoops;
import io.dragoman.server.plugin.PluginHost;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A broker that is one node of a cluster. A single broker never loads this class, nor any of Ratis's. */
final class ClusterCore implements Core {
    private final Node node;
    private final ClusterHost host;

    private ClusterCore(Node node, ClusterSettings settings) {
        this.node = node;
        host = new NodeHost(node, settings);
    }

    static Core open(
            ClusterSettings cluster,
            Path dataFolder,
            KernelSettings settings,
            EventLoops threads,
            PluginHost plugins,
            Consumer<Throwable> onFailure)
            throws IOException {
        Node.Host host = new Node.Host(
                threads::partitionScheduler,
                threads::nextNetworkLoop,
                (protocol, name) -> dialect(plugins, protocol, name),
                onFailure);
        return new ClusterCore(new Node(cluster, dataFolder, settings, host), cluster);
    }

    @Override
    public Shuttle shuttle(Executor networkThread) {
        return node.shuttle(networkThread);
    }

    @Override
    public void enforce(AccessPolicy policy) {
        CompletableFuture<?> unused = node.partitions().reconfigure(old -> old.withAccess(policy));
    }

    @Override
    public CompletableFuture<?> reconfigure(RouteTable routes, List<Policy> policies) {
        return node.partitions().reconfigure(old -> old.withRules(routes, policies));
    }

    @Override
    public Runnable prepareReload(Configuration next) throws IOException {
        ClusterSettings cluster = next.cluster();
        if (cluster == null) {
            return () -> {};
        }
        Runnable useCertificates = node.prepareTls(cluster);
        return () -> {
            useCertificates.run();
            node.operations().profiles().replaceOwn(cluster.profile());
        };
    }

    @Override
    public Inspector inspector() {
        return node.operations().inspector();
    }

    @Override
    public Mailroom mailroom() {
        return node.operations().mailroom();
    }

    @Override
    public ClusterHost cluster() {
        return host;
    }

    @Override
    public @Nullable String trouble() {
        return node.view().trouble();
    }

    @Override
    public void close() {
        node.close();
    }

    private static @Nullable Dialect dialect(PluginHost plugins, String protocol, String name) {
        return plugins.extensions().protocols().stream()
                .filter(each -> each.name().equals(protocol))
                .flatMap(each -> each.dialects().stream())
                .filter(each -> each.name().equals(name))
                .findFirst()
                .orElse(null);
    }
}
