package io.dragoman.server.config;

import io.dragoman.api.access.Authenticator;
import io.dragoman.server.access.Accounts;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The plugins as one configuration has set them up, and the accounts that follow from both. It is immutable. */
public final class PluginSetup {
    private static final Logger LOG = LoggerFactory.getLogger(Configuration.class);

    private final Table file;
    private final SortedMap<String, ConfiguredPlugin> plugins;
    private final Accounts accounts;

    private PluginSetup(Table file, SortedMap<String, ConfiguredPlugin> plugins, Accounts accounts) {
        this.file = file;
        this.plugins = plugins;
        this.accounts = accounts;
    }

    /** What comes before the first configuration. */
    static PluginSetup none() {
        return new PluginSetup(Table.absent(), new TreeMap<>(), Accounts.OPEN);
    }

    /** Has every plugin read its table of this file. Those that are set up already are not disturbed. */
    PluginSetup read(Table next, Map<String, ? extends List<?>> extensions) {
        SortedMap<String, ConfiguredPlugin> configured = new TreeMap<>();
        extensions.forEach((id, own) -> {
            ConfiguredPlugin known = plugins.get(id);
            Table table = next.table("plugin").table(id);
            configured.put(id, new ConfiguredPlugin(own, table, known != null && known.isOf(own) ? known : null));
        });
        return new PluginSetup(next, configured, accounts(next, configured, new TreeMap<>(), Set.of()));
    }

    /**
     * The same after a swap, which never lets more clients in than before. A plugin that checked logins leaves a gap in
     * which they fail, and one that decides on access cannot stop doing so.
     *
     * @param now the file as it is now, from which the new plugins read their own tables and nothing else is taken
     */
    PluginSetup swap(Map<String, ? extends List<?>> extensions, Supplier<Table> now) throws IOException {
        SortedMap<String, ConfiguredPlugin> configured = new TreeMap<>();
        extensions.forEach((id, own) -> {
            ConfiguredPlugin known = plugins.get(id);
            configured.put(
                    id,
                    known != null && known.isOf(own)
                            ? known
                            : new ConfiguredPlugin(
                                    own, now.get().table("plugin").table(id), null));
        });
        for (Map.Entry<String, ConfiguredPlugin> old : plugins.entrySet()) {
            ConfiguredPlugin successor = configured.get(old.getKey());
            if (!old.getValue().authorizers().isEmpty()
                    && (successor == null || successor.authorizers().isEmpty())) {
                throw new IOException("the plugin " + old.getKey() + " decides on access, and clients would gain"
                        + " rights without it. First take [plugin." + old.getKey() + "] out and reload, or restart");
            }
        }
        if (withASay(configured).equals(withASay(plugins))) {
            return new PluginSetup(file, configured, accounts);
        }
        SortedMap<String, List<Authenticator>> gaps = new TreeMap<>();
        accounts.authenticators().keySet().forEach(id -> gaps.put(id, List.of()));
        Set<String> withheld = awaitingTheirRules(configured, now);
        return new PluginSetup(file, configured, accounts(file, configured, gaps, withheld));
    }

    /** The plugins that would begin to let clients in, while the file has users or rules that are not in force yet. */
    private Set<String> awaitingTheirRules(Map<String, ConfiguredPlugin> configured, Supplier<Table> now) {
        Set<String> newcomers = new TreeSet<>();
        configured.forEach((id, plugin) -> {
            if (!plugin.authenticators().isEmpty()
                    && accounts.authenticators().getOrDefault(id, List.of()).isEmpty()) {
                newcomers.add(id);
            }
        });
        if (newcomers.isEmpty() || authIn(now.get()).equals(authIn(file))) {
            return Set.of();
        }
        LOG.warn("The logins of {} fail until a reload, because [auth] has changed too", String.join(", ", newcomers));
        return newcomers;
    }

    private static String authIn(Table file) {
        return file.optional("auth").map(Value::meaning).orElse("");
    }

    Table file() {
        return file;
    }

    public Accounts accounts() {
        return accounts;
    }

    /** The keys that have changed since their plugin started, and take effect only when it next does. */
    public List<String> keysNotInForce() {
        List<String> keys = new ArrayList<>();
        plugins.forEach((id, plugin) -> plugin.keysNotInForce().forEach(key -> keys.add("plugin." + id + "." + key)));
        return keys;
    }

    private static List<ConfiguredPlugin> withASay(Map<String, ConfiguredPlugin> plugins) {
        return plugins.values().stream()
                .filter(plugin -> !plugin.authenticators().isEmpty()
                        || !plugin.authorizers().isEmpty())
                .toList();
    }

    private static Accounts accounts(
            Table file,
            Map<String, ConfiguredPlugin> plugins,
            SortedMap<String, List<Authenticator>> authenticators,
            Set<String> withheld) {
        plugins.forEach((id, plugin) -> {
            if (!plugin.authenticators().isEmpty()) {
                authenticators.put(id, withheld.contains(id) ? List.of() : plugin.authenticators());
            }
        });
        AuthReader reader = new AuthReader(
                authenticators,
                plugins.values().stream()
                        .flatMap(plugin -> plugin.authorizers().stream())
                        .toList());
        return reader.read(file.table("auth"), file.tables("listener"));
    }
}
