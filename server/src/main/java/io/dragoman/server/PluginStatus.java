package io.dragoman.server;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What became of one plugin, when {@link Dragoman#plugins} was asked. */
public final class PluginStatus {
    private final String id;
    private final @Nullable String version;
    private final @Nullable String error;

    PluginStatus(String id, @Nullable String version, @Nullable String error) {
        this.id = id;
        this.version = version;
        this.error = error;
    }

    /** {@return its id, or the name of a jar whose id could not be read} */
    public String id() {
        return id;
    }

    /** {@return its version, if that could be read} */
    public Optional<String> version() {
        return Optional.ofNullable(version);
    }

    /** {@return why it failed, or nothing if it has started} */
    public Optional<String> error() {
        return Optional.ofNullable(error);
    }

    @Override
    public String toString() {
        return id + (version == null ? "" : " " + version) + (error == null ? ": started" : ": failed: " + error);
    }
}
