package io.dragoman.server.config;

import static java.util.stream.Collectors.joining;

import io.dragoman.api.transform.Transformer;
import io.dragoman.api.transform.TransformerProvider;
import io.dragoman.kernel.routing.Route;
import io.dragoman.kernel.routing.RouteTable;
import io.dragoman.kernel.routing.Transform;
import io.dragoman.server.plugin.PluginContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A configuration's routes, with their transformers named but not made. It holds no class of a plugin's, so it outlives
 * their jars, and makes them again from the options that were checked, whatever the file says by then. Immutable.
 */
public final class Routing {
    private final RouteTable table;
    private final List<List<Use>> usesByRoute;

    /** One transformer in one route. */
    record Use(String name, Table options) {
        /** The value is a name, or a table with one. The options are checked by making a transformer of them. */
        static Use read(Value value, Map<String, TransformerProvider> installed) {
            Table options = value.isTable() ? value.table() : value.emptyTable();
            Value name = value.isTable() ? options.required("name") : value;
            TransformerProvider provider = installed.get(name.text());
            if (provider == null) {
                throw name.mistake("no plugin has a transformer \"" + name.text() + "\". "
                        + (installed.isEmpty()
                                ? "None is installed: put its jar into the plugins folder."
                                : Spelling.advice(name.text(), installed.keySet())));
            }
            PluginSettings.create(provider, options);
            return new Use(name.text(), options);
        }

        Transform with(@Nullable Transformer transformer) {
            String written = options.values().entrySet().stream()
                    .filter(option -> !option.getKey().equals("name"))
                    .map(option -> option.getKey() + " = " + option.getValue().written())
                    .collect(joining(", "));
            return new Transform(name, written, transformer);
        }
    }

    Routing(RouteTable table, List<List<Use>> usesByRoute) {
        this.table = table;
        this.usesByRoute = usesByRoute;
    }

    /** The routes as they are with every transformer missing. */
    RouteTable table() {
        return table;
    }

    /**
     * The routes with new transformers from these providers. Any other is missing.
     *
     * @throws ConfigurationException for options that a provider refuses
     */
    public RouteTable bind(List<TransformerProvider> providers) {
        if (usesByRoute.stream().allMatch(List::isEmpty)) {
            return table;
        }
        Map<String, TransformerProvider> installed = byName(providers);
        List<Route> routes = new ArrayList<>();
        for (Route route : table.routes()) {
            routes.add(route.transformedBy(usesByRoute.get(routes.size()).stream()
                    .map(use -> use.with(make(installed.get(use.name), use.options)))
                    .toList()));
        }
        return RouteTable.of(routes);
    }

    static Map<String, TransformerProvider> byName(List<TransformerProvider> providers) {
        Map<String, TransformerProvider> byName = new TreeMap<>();
        providers.forEach(provider -> byName.put(PluginContext.call(provider, provider::name), provider));
        return byName;
    }

    /** It runs with its plugin's context class loader, by which the watchdog also knows whose code holds a thread. */
    private static @Nullable Transformer make(@Nullable TransformerProvider provider, Table options) {
        if (provider == null) {
            return null;
        }
        Transformer own = PluginSettings.create(provider, options);
        ClassLoader plugin = provider.getClass().getClassLoader();
        return message -> {
            ClassLoader outer = PluginContext.enter(plugin);
            try {
                return own.transform(message);
            } finally {
                PluginContext.set(outer);
            }
        };
    }
}
