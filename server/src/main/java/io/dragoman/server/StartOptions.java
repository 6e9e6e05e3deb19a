package io.dragoman.server;

import io.dragoman.server.config.ConfigurationSource;
import java.nio.file.Path;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What a {@link Dragoman.Builder} has collected.
 *
 * @param pluginClassPath where to look for plugins that are in no folder
 * @param keepWaiting null if a store in use is to be refused
 */
record StartOptions(
        ConfigurationSource configuration,
        Path dataFolder,
        @Nullable Path pluginsFolder,
        @Nullable ClassLoader pluginClassPath,
        @Nullable Predicate<String> keepWaiting) {}
