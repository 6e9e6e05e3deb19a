package io.dragoman.server.plugin;

import io.dragoman.admin.AdminHost;
import io.dragoman.api.protocol.Protocol;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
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

    /** Each comes after those that it depends on. */
    List<LoadedPlugin> plugins() {
        return plugins;
    }

    Extensions without(Extensions others) {
        return new Extensions(
                plugins.stream().filter(each -> !others.plugins.contains(each)).toList());
    }
}
