package io.dragoman.server;

import io.dragoman.admin.AdminHost.ReloadRefused;
import io.dragoman.admin.AdminHost.Reloaded;
import io.dragoman.api.protocol.AccessProvider;
import io.dragoman.kernel.policy.Policy;
import io.dragoman.kernel.policy.Setting;
import io.dragoman.server.access.Accounts;
import io.dragoman.server.config.Configuration;
import io.dragoman.server.config.ConfigurationException;
import io.dragoman.server.config.ConfigurationSource;
import io.dragoman.server.config.FixedSettings;
import io.dragoman.server.config.Listener;
import io.dragoman.server.config.StoreSettings;
import io.dragoman.server.config.Units;
import io.dragoman.server.plugin.PluginHost;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.pf4j.ExtensionPoint;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Rereads the configuration of a running broker, and puts all of it in force or none. Reloads take turns. */
final class Reloader {
    private static final Logger LOG = LoggerFactory.getLogger(Dragoman.class);

    private final ConfigurationSource source;
    private final @Nullable FixedSettings fixed;
    private final PluginHost plugins;
    private final Configuration atStart;
    private final List<Part> parts = new ArrayList<>();

    /** Something that follows the configuration. */
    interface Part {
        /** Changes nothing, and may refuse. The task that it returns makes the change, and must not fail. */
        Runnable prepare(Configuration next) throws IOException;
    }

    /** Reads the configuration for the start. */
    Reloader(ConfigurationSource source, PluginHost plugins) {
        this.source = source;
        this.plugins = plugins;
        Path file = source.file();
        fixed = file == null ? null : new FixedSettings(file);
        atStart = read(plugins.extensionsByPlugin());
    }

    Configuration atStart() {
        return atStart;
    }

    /** Parts change in the order in which they were added. */
    synchronized void add(Part part) {
        parts.add(part);
    }

    synchronized Reloaded reload() throws ReloadRefused {
        try {
            if (fixed == null) {
                throw new IOException("the broker was started without a configuration file");
            }
            Configuration next = read(plugins.freshExtensions());
            List<String> restartNeeded = fixed.changed().stream()
                    .filter(key -> !isReloadedByPlugin(key))
                    .toList();
            requireSafeWithoutRestart(next);
            List<Runnable> changes = new ArrayList<>();
            for (Part part : parts) {
                changes.add(part.prepare(next));
            }
            changes.forEach(Runnable::run);
            LOG.info("Reloaded {}", source.file());
            if (!restartNeeded.isEmpty()) {
                LOG.warn("These changes take effect only at the next start: {}", String.join(", ", restartNeeded));
            }
            return new Reloaded(next.routes().size(), next.policies().size(), restartNeeded);
        } catch (ConfigurationException | IOException mistake) {
            LOG.error("Did not reload: {}", mistake.getMessage());
            throw new ReloadRefused(String.valueOf(mistake.getMessage()));
        }
    }

    private Configuration read(Map<String, List<ExtensionPoint>> extensions) {
        return source.read(extensions, plugins.storeProviders());
    }

    /** A plugin that only checks logins is replaced along with the users. */
    private boolean isReloadedByPlugin(String key) {
        return plugins.extensionsByPlugin().entrySet().stream()
                .anyMatch(plugin -> key.startsWith("plugin." + plugin.getKey() + ".")
                        && !plugin.getValue().isEmpty()
                        && plugin.getValue().stream().allMatch(AccessProvider.class::isInstance));
    }

    /** The file was checked against its own ports and journals, but those of the start are the ones that stay. */
    private void requireSafeWithoutRestart(Configuration next) throws IOException {
        Set<InetSocketAddress> dropped = new HashSet<>(ports(atStart));
        ports(next).forEach(dropped::remove);
        for (InetSocketAddress port : dropped) {
            if (!port.getAddress().isLoopbackAddress() && asksLess(next.accounts(), atStart.accounts())) {
                throw new IOException(Units.format(port) + " stays open until a restart, and would then need no login");
            }
        }
        Set<String> journals = atStart.store().home() instanceof StoreSettings.Folders folders
                ? folders.others().keySet()
                : Set.of();
        for (Policy policy : next.policies()) {
            Object journal = policy.values().get(Setting.JOURNAL);
            if (journal instanceof String name && !name.isEmpty() && !journals.contains(name)) {
                throw new IOException("the policy for " + policy.match() + " names the new journal " + name
                        + ", which needs a restart");
            }
        }
    }

    private static boolean asksLess(Accounts next, Accounts before) {
        return (next.isOpen() && !before.isOpen())
                || (next.policy().allowAnonymous() && !before.policy().allowAnonymous());
    }

    private static List<InetSocketAddress> ports(Configuration configuration) {
        return Stream.concat(
                        configuration.listeners().stream().map(Listener::address),
                        Stream.of(configuration.adminAddress()))
                .toList();
    }
}
