package io.dragoman.server.config;

import io.dragoman.api.settings.Settings;
import io.dragoman.api.store.StoreProvider;
import io.dragoman.api.transform.Transformer;
import io.dragoman.api.transform.TransformerProvider;
import io.dragoman.server.plugin.PluginContext;
import io.dragoman.server.plugin.StoreInContext;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One table, as a plugin reads it. The keys that they ask for are the valid ones. */
final class PluginSettings implements Settings {
    /** Longer than anyone waits, and short enough to be counted in nanoseconds. */
    private static final Duration LONGEST_DURATION = Duration.ofDays(36_500);

    private static final long LARGEST_SIZE_BYTES = 1L << 60;

    private final Table table;
    private final Set<String> asked = new LinkedHashSet<>();
    private final Map<String, List<PluginSettings>> inner = new LinkedHashMap<>();

    PluginSettings(Table table) {
        this.table = table;
    }

    /** Lets a store's provider read the table, and then refuses the keys that neither it nor the broker knows. */
    static StoreProvider.Location configure(StoreProvider provider, Table table, List<String> brokersKeys) {
        PluginSettings settings = new PluginSettings(table);
        settings.allow(brokersKeys);
        StoreProvider.Location location =
                settings.lend(provider, "the store " + provider.type(), "settings", () -> provider.configure(settings));
        settings.refuseUnknownKeys();
        return StoreInContext.of(provider, location);
    }

    /** Lets a transformer's provider read a route's options for it, and then refuses those that it does not know. */
    static Transformer create(TransformerProvider provider, Table options) {
        PluginSettings settings = new PluginSettings(options);
        settings.allow(List.of("name"));
        Transformer transformer = settings.lend(
                provider, "the transformer " + provider.name(), "options", () -> provider.create(settings));
        settings.refuseUnknownKeys();
        return transformer;
    }

    /** Runs an extension's code that reads these settings. Whatever else it throws becomes a mistake in the table. */
    void lend(Object extension, String who, Runnable reading) {
        lend(extension, who, "settings", () -> {
            reading.run();
            return this;
        });
    }

    Set<String> asked() {
        return asked;
    }

    void allow(Collection<String> keys) {
        asked.addAll(keys);
    }

    /** Call it when all have read. */
    void refuseUnknownKeys() {
        table.allowOnly(asked.toArray(String[]::new));
        inner.values().forEach(tables -> tables.forEach(PluginSettings::refuseUnknownKeys));
    }

    @Override
    public <T> T parsed(String key, T fallback, Function<String, T> parser) {
        return ask(key).map(value -> value.as(parser)).orElse(fallback);
    }

    @Override
    public String choice(String key, String fallback, List<String> words) {
        return ask(key).map(value -> value.choice(words)).orElse(fallback);
    }

    @Override
    public Settings table(String key) {
        return within(key, () -> List.of(table.table(key))).get(0);
    }

    @Override
    public List<Settings> tables(String key) {
        return List.copyOf(within(key, () -> table.tables(key)));
    }

    @Override
    public List<String> keys() {
        return List.copyOf(table.values().keySet());
    }

    @Override
    public List<String> texts(String key) {
        return ask(key).map(Value::anyNumber).orElse(List.of()).stream()
                .map(Value::text)
                .toList();
    }

    @Override
    public String text(String key, String fallback) {
        return ask(key).map(Value::text).orElse(fallback);
    }

    @Override
    public boolean flag(String key, boolean fallback) {
        return ask(key).map(Value::flag).orElse(fallback);
    }

    @Override
    public long integer(String key, long fallback, long min, long max) {
        return ask(key).map(value -> value.integer(min, max)).orElse(fallback);
    }

    @Override
    public Duration duration(String key, Duration fallback) {
        return ask(key).map(value -> value.duration(Duration.ZERO, LONGEST_DURATION))
                .orElse(fallback);
    }

    @Override
    public long size(String key, long fallback) {
        return ask(key).map(value -> value.size(0, LARGEST_SIZE_BYTES)).orElse(fallback);
    }

    @Override
    public @Nullable Path file(String key) {
        return ask(key).map(Value::path).orElse(null);
    }

    @Override
    public RuntimeException mistake(String key, String cause) {
        return table.mistake(key, cause);
    }

    private <T> T lend(Object extension, String who, String what, Supplier<T> reading) {
        try {
            return Objects.requireNonNull(PluginContext.call(extension, reading), "it returned null");
        } catch (ConfigurationException mistake) {
            throw mistake;
        } catch (Throwable fault) {
            throw table.mistake(who + " failed to read its " + what + ": " + fault);
        }
    }

    private List<PluginSettings> within(String key, Supplier<List<Table>> tables) {
        asked.add(key);
        return inner.computeIfAbsent(
                key, unused -> tables.get().stream().map(PluginSettings::new).toList());
    }

    private Optional<Value> ask(String key) {
        asked.add(key);
        return table.optional(key);
    }
}
