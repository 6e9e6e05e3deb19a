package io.dragoman.server.config;

import static java.util.stream.Collectors.joining;

import io.dragoman.api.transform.Transformer;
import io.dragoman.api.transform.TransformerProvider;
import io.dragoman.kernel.routing.Route;
import io.dragoman.kernel.routing.RouteTable;
import io.dragoman.kernel.routing.Transform;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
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

    /** Whether any route has a transformer of this name. */
    public boolean uses(String name) {
        return usesByRoute.stream().flatMap(List::stream).anyMatch(use -> use.name.equals(name));
    }

    /**
     * The routes with new transformers from these providers, by name. Any other is missing.
     *
     * @param onMistake hears of options that a provider refuses. If it returns, that transformer is missing too
     */
    public RouteTable bind(Map<String, TransformerProvider> providers, Consumer<ConfigurationException> onMistake) {
        if (usesByRoute.stream().allMatch(List::isEmpty)) {
            return table;
        }
        List<Route> routes = new ArrayList<>();
        for (Route route : table.routes()) {
            routes.add(route.transformedBy(usesByRoute.get(routes.size()).stream()
                    .map(use -> use.with(make(use, providers.get(use.name), onMistake)))
                    .toList()));
        }
        return RouteTable.of(routes);
    }

    private static @Nullable Transformer make(
            Use use, @Nullable TransformerProvider provider, Consumer<ConfigurationException> onMistake) {
        try {
            return provider == null ? null : PluginSettings.create(provider, use.options);
        } catch (ConfigurationException mistake) {
            onMistake.accept(mistake);
            return null;
        }
    }
}
