package io.dragoman.server.config;

import io.dragoman.api.protocol.AccessProvider;
import io.dragoman.api.protocol.Protocol;
import io.dragoman.api.protocol.Settings;
import io.dragoman.api.store.StoreProvider;
import io.dragoman.api.transform.Transformer;
import io.dragoman.api.transform.TransformerProvider;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.pf4j.ExtensionPoint;

/** One {@code [plugin.ID]} table, as that plugin's protocols read it. The keys that they ask for are the valid ones. */
final class PluginSettings implements Settings {
    /** Longer than anyone waits, and short enough to be counted in nanoseconds. */
    private static final Duration LONGEST_DURATION = Duration.ofDays(36_500);

    private static final long LARGEST_SIZE_BYTES = 1L << 60;

    private final Table table;
    private final Set<String> asked = new LinkedHashSet<>();

    private PluginSettings(Table table) {
        this.table = table;
    }

    /** Lets each extension of one plugin read the table, and then refuses the keys that none of them knows. */
    static void configure(List<? extends ExtensionPoint> extensions, Table table, AuthReader auth) {
        PluginSettings settings = new PluginSettings(table);
        for (ExtensionPoint extension : extensions) {
            try {
                if (extension instanceof Protocol protocol) {
                    protocol.configure(settings);
                }
                if (extension instanceof TransformerProvider provider) {
                    provider.configure(settings);
                }
                if (extension instanceof AccessProvider provider) {
                    auth.add(provider, settings);
                }
            } catch (ConfigurationException mistake) {
                throw mistake;
            } catch (RuntimeException | LinkageError fault) {
                String name = extension instanceof Protocol protocol ? "the protocol " + protocol.name() : "the plugin";
                throw table.mistake(name + " failed to read its settings: " + fault);
            }
        }
        table.allowOnly(settings.asked.toArray(String[]::new));
    }

    /** Lets a store's provider read the table, and then refuses the keys that neither it nor the broker knows. */
    static StoreProvider.Location configure(StoreProvider provider, Table table, List<String> brokersKeys) {
        PluginSettings settings = new PluginSettings(table);
        settings.asked.addAll(brokersKeys);
        try {
            StoreProvider.Location location = provider.configure(settings);
            table.allowOnly(settings.asked.toArray(String[]::new));
            return location;
        } catch (ConfigurationException mistake) {
            throw mistake;
        } catch (RuntimeException | LinkageError fault) {
            throw table.mistake("the store " + provider.type() + " failed to read its settings: " + fault);
        }
    }

    /** Lets a transformer's provider read a route's options for it, and then refuses those that it does not know. */
    static Transformer create(TransformerProvider provider, Table options) {
        PluginSettings settings = new PluginSettings(options);
        settings.asked.add("name");
        try {
            Transformer transformer = Objects.requireNonNull(provider.create(settings), "it made no transformer");
            options.allowOnly(settings.asked.toArray(String[]::new));
            return transformer;
        } catch (ConfigurationException mistake) {
            throw mistake;
        } catch (RuntimeException | LinkageError fault) {
            throw options.mistake("the transformer " + provider.name() + " failed to read its options: " + fault);
        }
    }

    @Override
    public List<String> texts(String key) {
        return ask(key).map(Value::oneOrMore).orElse(List.of()).stream()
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

    private Optional<Value> ask(String key) {
        asked.add(key);
        return table.optional(key);
    }
}
