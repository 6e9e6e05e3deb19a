package io.dragoman.server;

import io.dragoman.admin.AdminHost;
import io.dragoman.admin.BridgeStatus;
import io.dragoman.admin.ClusterHost;
import io.dragoman.kernel.journal.JournalSettings;
import io.dragoman.server.network.OpenConnection;
import io.dragoman.server.network.Roster;
import io.dragoman.server.plugin.PluginHost;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.pf4j.Plugin;

/** Shows the admin port the server's side of a broker. Any thread may use it. */
record RunningHost(
        BooleanSupplier serving,
        Core core,
        Roster roster,
        PluginHost pluginHost,
        Reloader reloader,
        BridgesInForce bridgesInForce)
        implements AdminHost {
    // The roster is locked for each batch, and connections wait for that to log in.
    private static final int BATCH = 1000;

    @Override
    public String version() {
        return Dragoman.version();
    }

    @Override
    public boolean isServing() {
        return serving.getAsBoolean();
    }

    @Override
    public @Nullable String trouble() {
        return core.trouble();
    }

    @Override
    public @Nullable ClusterHost cluster() {
        return core.cluster();
    }

    @Override
    public int maxMessageBytes() {
        return reloader.limits().maxMessageBytes();
    }

    @Override
    public @Nullable Long maxStoreBytes() {
        long bytes = reloader.store().journal().maxBytes();
        return bytes == JournalSettings.UNLIMITED ? null : bytes;
    }

    @Override
    public Stream<Client> connections(long afterId) {
        return after(afterId).map(RunningHost::describe);
    }

    @Override
    public Map<String, Long> connectionsByProtocol() {
        return after(0).collect(Collectors.groupingBy(RunningHost::protocolOf, TreeMap::new, Collectors.counting()));
    }

    @Override
    public boolean closeConnection(long id, String cause) {
        OpenConnection connection = roster.find(id);
        if (connection != null) {
            connection.close(cause);
        }
        return connection != null;
    }

    @Override
    public List<Plugin> plugins() {
        return pluginHost.outcomes();
    }

    @Override
    public List<BridgeStatus> bridges() {
        return bridgesInForce.statuses();
    }

    @Override
    public List<Reading> pluginMetrics() {
        return pluginHost.extensions().readMetrics();
    }

    @Override
    public Reloaded reload() throws ReloadRefused {
        return reloader.reload();
    }

    private static Client describe(OpenConnection open) {
        return new Client(
                open.id(),
                protocolOf(open),
                open.peer(),
                open.user(),
                open.clientId(),
                open.sinceMillis(),
                open.encrypted(),
                open.webSocket());
    }

    private static String protocolOf(OpenConnection open) {
        return Objects.requireNonNullElse(open.protocol(), "unknown");
    }

    private Stream<OpenConnection> after(long id) {
        return Stream.iterate(
                        roster.list(id, BATCH),
                        batch -> !batch.isEmpty(),
                        batch -> roster.list(batch.get(batch.size() - 1).id(), BATCH))
                .flatMap(List::stream);
    }
}
