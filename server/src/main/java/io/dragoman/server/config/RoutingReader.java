package io.dragoman.server.config;

import io.dragoman.api.transform.TransformerProvider;
import io.dragoman.kernel.routing.Route;
import io.dragoman.kernel.routing.RouteCycleException;
import io.dragoman.kernel.routing.RouteSource;
import io.dragoman.kernel.routing.RouteTable;
import io.dragoman.kernel.routing.Template;
import io.dragoman.kernel.selector.Selector;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;

/** Reads the {@code [[route]]} tables. */
final class RoutingReader {
    private static final Pattern FOREIGN_WILDCARD = Pattern.compile("[./][#+]($|[./])");
    private static final Pattern MEDIA_TYPE = Pattern.compile("[\\w.+-]+/[\\w.+-]+( *;[ -~]*)?");

    private RoutingReader() {}

    static Routing routing(List<Table> tables, Collection<? extends List<?>> extensions) {
        Map<String, TransformerProvider> installed = Routing.byName(extensions.stream()
                .flatMap(List::stream)
                .filter(TransformerProvider.class::isInstance)
                .map(TransformerProvider.class::cast)
                .toList());
        List<Route> routes = new ArrayList<>();
        List<List<Routing.Use>> usesByRoute = new ArrayList<>();
        for (Table table : tables) {
            Route route = route(table);
            List<Routing.Use> uses = table.optional("transform").map(Value::oneOrMore).orElse(List.of()).stream()
                    .map(value -> Routing.Use.read(value, installed))
                    .toList();
            routes.add(
                    route.transformedBy(uses.stream().map(use -> use.with(null)).toList()));
            usesByRoute.add(uses);
        }
        try {
            return new Routing(RouteTable.of(routes), usesByRoute);
        } catch (RouteCycleException cycle) {
            throw tables.get(cycle.routeIndex()).required("to").mistake(String.valueOf(cycle.getMessage()));
        }
    }

    /** Without its transformers. */
    static Route route(Table route) {
        route.allowOnly(
                "from", "to", "mode", "transform", "selector", "group", "properties", "content_type", "persistent");
        RouteSource from = address(route.required("from"), RouteSource::parse);
        Map<String, Template> properties = new LinkedHashMap<>();
        route.table("properties").values().forEach((name, value) -> {
            if (name.isEmpty()) {
                throw value.mistake("a property needs a name");
            }
            properties.put(name, value.as(from::template));
        });
        return new Route(
                from,
                route.required("to").oneOrMore().stream()
                        .map(target -> address(target, from::target))
                        .toList(),
                route.optional("mode")
                        .map(mode -> mode.choice(List.of("copy", "move")).equals("move"))
                        .orElse(false),
                List.of(),
                route.optional("selector").map(RoutingReader::selector).orElse(null),
                route.optional("group").map(text -> text.as(from::template)).orElse(null),
                properties,
                route.optional("content_type").map(RoutingReader::contentType).orElse(null),
                route.optional("persistent").map(Value::flag).orElse(false));
    }

    private static Selector selector(Value value) {
        if (value.text().isBlank()) {
            throw value.mistake("it is empty, and would let every message through. Remove the key if that is meant.");
        }
        return value.as(Selector::parse);
    }

    private static String contentType(Value value) {
        String text = value.text().strip();
        if (!MEDIA_TYPE.matcher(text).matches()) {
            throw value.mistake("\"" + text + "\" is not a media type such as \"application/json\"");
        }
        return text;
    }

    /** Also refuses names that are legal but that nobody means: they would silently match nothing. */
    static <T> T address(Value value, Function<String, T> parser) {
        String text = value.text();
        if (!text.equals(text.strip())) {
            throw value.mistake("\"" + text + "\" starts or ends with a space");
        }
        if (FOREIGN_WILDCARD.matcher(text).find()) {
            throw value.mistake(
                    "in \"" + text + "\", + and # are not wildcards. Join the segments with dots, and write "
                            + "* for one segment or a final > for the rest.");
        }
        return value.as(parser);
    }
}
