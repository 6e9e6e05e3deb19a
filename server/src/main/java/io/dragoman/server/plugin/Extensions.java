package io.dragoman.server.plugin;

import io.dragoman.admin.AdminHost;
import io.dragoman.api.protocol.Protocol;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.pf4j.ExtensionPoint;

/** What the plugins add at one moment. It is immutable. Keep it no longer than it is current, or old plugins stay too. */
public final class Extensions {
    private final List<LoadedPlugin> plugins;

    Extensions(Collection<LoadedPlugin> plugins) {
        this.plugins = List.copyOf(plugins);
    }

    /** Those that implement this extension point, in the order of their plugins' ids. */
    public <T> List<T> of(Class<T> kind) {
        return byPlugin().values().stream()
                .flatMap(List::stream)
                .filter(kind::isInstance)
                .map(kind::cast)
                .toList();
    }

    /** Each plugin's, by its id. */
    public Map<String, List<ExtensionPoint>> byPlugin() {
        Map<String, List<ExtensionPoint>> all = new TreeMap<>();
        plugins.forEach(plugin -> all.put(plugin.id(), plugin.extensions()));
        return Collections.unmodifiableMap(all);
    }

    /** In the order of their names. */
    public List<Protocol> protocols() {
        return of(Protocol.class).stream()
                .sorted(Comparator.comparing(Protocol::name))
                .toList();
    }

    /** In alphabetical order. */
    public List<String> protocolNames() {
        return plugins.stream()
                .flatMap(plugin -> plugin.protocolNames().stream())
                .sorted()
                .toList();
    }

    /** Asks each plugin for the values of its metrics. */
    public List<AdminHost.Reading> readMetrics() {
        return plugins.stream()
                .flatMap(plugin -> plugin.metrics().read().stream())
                .toList();
    }

    /** The id of the plugin whose code this thread is running, or null. It may stop the thread to look at its stack. */
    public @Nullable String runningOn(Thread thread) {
        String inContext = PluginContext.pluginOf(thread.getContextClassLoader());
        if (inContext != null) {
            return inContext;
        }
        // Those of the class path have no class loader to be known by.
        List<LoadedPlugin> unmarked =
                plugins.stream().filter(plugin -> plugin.origin() == null).toList();
        for (StackTraceElement frame : unmarked.isEmpty() ? new StackTraceElement[0] : thread.getStackTrace()) {
            for (LoadedPlugin plugin : unmarked) {
                if (plugin.hasThePackageOf(frame.getClassName())) {
                    return plugin.id();
                }
            }
        }
        return null;
    }

    /** Each comes after those that it depends on. */
    List<LoadedPlugin> plugins() {
        return plugins;
    }

    Extensions without(Extensions others) {
        return new Extensions(
                plugins.stream().filter(each -> !others.plugins.contains(each)).toList());
    }
}
