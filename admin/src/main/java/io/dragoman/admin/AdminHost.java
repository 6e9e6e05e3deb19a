package io.dragoman.admin;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the admin port needs of the server that it belongs to. Any thread may call it. */
public interface AdminHost {
    String version();

    /** Whether the broker has started, and is neither stopping nor failed. */
    boolean isServing();

    /** Why a broker that runs serves no clients, in words that anyone may read; null if it does. */
    default @Nullable String trouble() {
        return null;
    }

    /** Null for a single broker. */
    default @Nullable ClusterHost cluster() {
        return null;
    }

    int maxMessageBytes();

    /** The store's {@code max_size}, which in a cluster is each partition's; null if it has none. */
    @Nullable
    Long maxStoreBytes();

    /** The connections whose ids are higher than the given one, oldest first. */
    Stream<Client> connections(long afterId);

    Map<String, Long> connectionsByProtocol();

    /** Says whether there was one. */
    boolean closeConnection(long id, String cause);

    List<Plugin> plugins();

    default List<BridgeStatus> bridges() {
        return List.of();
    }

    /** The plugins' own metrics. It runs their code. */
    List<Reading> pluginMetrics();

    /** Rereads the configuration, and blocks until it is in force. */
    Reloaded reload() throws ReloadRefused;

    /** One open connection. Its protocol is "unknown" until its first bytes have told. */
    record Client(
            long id,
            String protocol,
            String peer,
            @Nullable String user,
            @Nullable String clientId,
            long sinceMillis,
            boolean encrypted,
            boolean webSocket) {}

    /** One jar of the plugins folder. It has started unless it has an error. */
    record Plugin(
            String id, @Nullable String version, @Nullable String error, List<String> protocols) {}

    /** The value of a plugin's metric, whose name starts with the plugin's id. */
    record Reading(String name, String help, boolean isCounter, long value) {}

    /** What is in force after a reload, and the changed settings that are not. */
    record Reloaded(int routes, int policies, List<String> restartNeeded) {}

    /** The new configuration cannot be used, and nothing has changed. */
    final class ReloadRefused extends Exception {
        private static final long serialVersionUID = 1;

        public ReloadRefused(String cause) {
            super(cause);
        }
    }
}
