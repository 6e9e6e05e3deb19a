package io.dragoman.server.config;

import io.dragoman.api.store.StoreProvider;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.pf4j.ExtensionPoint;

/**
 * Where a broker's settings are read from, at its start and again later: a file, a text, or with neither the built-in
 * ones.
 *
 * @param freePorts whether the system chooses every port, whatever is written
 */
public record ConfigurationSource(@Nullable Path file, @Nullable String text, boolean freePorts) {
    /** A file, with its ports as they are written. */
    public static ConfigurationSource of(Path file) {
        return new ConfigurationSource(file, null, false);
    }

    /** Reads them as {@link Configuration#read} does, with this process's environment. */
    public Configuration read(
            Map<String, ? extends List<? extends ExtensionPoint>> plugins, Map<String, StoreProvider> stores) {
        return new ConfigurationReader(plugins, stores).onFreePorts(freePorts).read(root());
    }

    private Table root() {
        if (file != null) {
            return TomlFile.read(file, System.getenv());
        }
        return text == null ? Table.absent() : TomlFile.parse(text, System.getenv());
    }
}
