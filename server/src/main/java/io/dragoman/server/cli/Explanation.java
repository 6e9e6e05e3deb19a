package io.dragoman.server.cli;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.Loss;
import io.dragoman.api.protocol.Protocol;
import io.dragoman.cluster.ClusterSettings;
import io.dragoman.kernel.partition.Partitioning;
import io.dragoman.kernel.policy.Policies;
import io.dragoman.kernel.policy.Setting;
import io.dragoman.kernel.routing.Forward;
import io.dragoman.kernel.routing.Route;
import io.dragoman.server.config.Configuration;
import io.dragoman.server.explain.Journey;
import io.dragoman.server.explain.SettingInForce;
import io.dragoman.server.plugin.PluginContext;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What {@link ExplainCommand} prints. */
final class Explanation {
    private final Address start;
    private final List<Journey.Stop> stops;
    private final Policies policies;
    private final @Nullable ClusterSettings cluster;
    private final List<Protocol> protocols;

    Explanation(Address start, Configuration configuration, List<Protocol> protocols) {
        this.start = start;
        this.policies = new Policies(configuration.policies());
        this.protocols = protocols;
        cluster = configuration.cluster();
        try {
            stops = Journey.from(start, configuration.routes());
        } catch (IllegalArgumentException nowhere) {
            throw CommandFailure.failed(
                    "a message to " + start + " is refused, for a route leads nowhere: " + nowhere.getMessage());
        }
    }

    void print(Printer printer) {
        if (printer.wantsJson()) {
            Map<String, Object> whole = new LinkedHashMap<>();
            whole.put("address", start);
            whole.put("destinations", stops.stream().map(this::asJson).toList());
            whole.put("cannot_carry", losses());
            printer.json(whole);
            return;
        }
        for (Journey.Stop stop : stops) {
            printer.line(stop.address() + verdict(stop.arrival()));
            printer.grid(rows(stop));
            printer.line("");
        }
        printer.line("What receivers are not shown:");
        List<List<Object>> rows = new ArrayList<>();
        losses().forEach((dialect, losses) -> rows.add(List.of("  " + dialect, losses)));
        printer.grid(rows);
    }

    private static String verdict(Journey.Arrival arrival) {
        return switch (arrival) {
            case ALWAYS -> " gets the message";
            case SOMETIMES -> " gets the message or not, as selectors decide";
            case NEVER -> " does not get the message, for a route moves it on";
        };
    }

    private List<List<String>> rows(Journey.Stop stop) {
        List<List<String>> rows = new ArrayList<>();
        partitionOf(stop.address()).ifPresent(partition -> rows.add(List.of("  partition", partition.toString())));
        for (Forward forward : stop.forwards()) {
            Route route = Objects.requireNonNull(forward.route());
            for (Address target : forward.targets()) {
                rows.add(List.of("  route", route.from() + (route.move() ? " moves to " : " copies to ") + target));
            }
            details(route).forEach((key, value) -> rows.add(List.of("", "  " + key + " = " + value)));
        }
        List<SettingInForce> settings = SettingInForce.at(stop.address(), policies);
        for (SettingInForce setting : settings) {
            rows.add(List.of("  policy", setting.key() + " = " + setting.value() + ", from " + setting.match()));
        }
        if (settings.isEmpty()) {
            rows.add(List.of("  policy", "the defaults"));
        }
        names(stop.address())
                .forEach((protocol, name) ->
                        rows.add(List.of("  " + protocol, name == null ? "(it has no name for this)" : name)));
        notes(stop).forEach(note -> rows.add(List.of("  note", note)));
        return rows;
    }

    private Map<String, Object> asJson(Journey.Stop stop) {
        Map<String, Object> settings = new LinkedHashMap<>();
        for (SettingInForce setting : SettingInForce.at(stop.address(), policies)) {
            settings.put(setting.key(), Map.of("value", setting.value(), "match", setting.match()));
        }
        Map<String, Object> json = new LinkedHashMap<>();
        json.put("address", stop.address());
        json.put("gets", stop.arrival().name().toLowerCase(Locale.ROOT));
        partitionOf(stop.address()).ifPresent(partition -> json.put("partition", partition));
        json.put("routes", stop.forwards().stream().map(Explanation::asJson).toList());
        json.put("policy", settings);
        json.put("names", names(stop.address()));
        json.put("notes", notes(stop));
        return json;
    }

    private static Map<String, Object> asJson(Forward forward) {
        Route route = Objects.requireNonNull(forward.route());
        Map<String, Object> json = new LinkedHashMap<>();
        json.put("from", route.from());
        json.put("to", forward.targets());
        json.put("mode", route.move() ? "move" : "copy");
        json.putAll(details(route));
        return json;
    }

    /** The optional keys that a route sets. */
    private static Map<String, @Nullable Object> details(Route route) {
        Map<String, @Nullable Object> details = new LinkedHashMap<>();
        details.put("transform", route.transforms().isEmpty() ? null : route.transforms());
        details.put("selector", route.selector());
        details.put("group", route.group());
        route.properties().forEach((name, value) -> details.put("properties." + name, value));
        details.put("content_type", route.contentType());
        details.put("persistent", route.persistent() ? Boolean.TRUE : null);
        details.values().removeIf(Objects::isNull);
        return details;
    }

    /** A number, or "all". It is empty for a single broker. */
    private Optional<Object> partitionOf(Address address) {
        if (cluster == null) {
            return Optional.empty();
        }
        int partition = new Partitioning(cluster.partitions(), cluster.topicSegments()).of(address);
        return Optional.of(partition == Partitioning.EVERYWHERE ? "all" : partition);
    }

    private Map<String, @Nullable String> names(Address address) {
        Map<String, @Nullable String> names = new LinkedHashMap<>();
        protocols.forEach(protocol -> names.put(protocol.name(), spell(protocol, address)));
        return names;
    }

    private static @Nullable String spell(Protocol protocol, Address address) {
        try {
            return PluginContext.call(protocol, () -> protocol.spell(address));
        } catch (Throwable fault) {
            return "(unknown: its plugin threw " + fault + ")";
        }
    }

    private List<String> notes(Journey.Stop stop) {
        Address address = stop.address();
        List<String> notes = new ArrayList<>();
        if (stop.forwards().stream().anyMatch(Forward::isTransforming)) {
            notes.add("what a transformer cannot read goes to "
                    + policies.at(address).get(Setting.DEAD_LETTER) + " in place of its route's targets");
        }
        if (address.isQueue()) {
            return notes;
        }
        if (address.name().startsWith("VirtualTopic.") && stop.arrival() != Journey.Arrival.NEVER) {
            notes.add("each existing queue://Consumer.*." + address.name() + " gets a copy too");
        }
        if (address.segments().get(0).equals("$events")) {
            notes.add("only the broker sends here");
        }
        return notes;
    }

    private Map<String, List<String>> losses() {
        Map<String, List<String>> losses = new LinkedHashMap<>();
        protocols.stream()
                .flatMap(protocol -> protocol.dialects().stream())
                .forEach(dialect -> losses.put(
                        dialect.name(),
                        dialect.losses().stream().map(Loss::name).toList()));
        return losses;
    }
}
