package io.dragoman.server;

import io.dragoman.admin.AdminHost;
import io.dragoman.server.network.Faults;
import io.dragoman.server.plugin.Extensions;
import java.lang.ref.WeakReference;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.pf4j.ExtensionPoint;

/** What became of one plugin, when {@link Dragoman#plugins} was asked. */
public final class PluginStatus {
    private final String id;
    private final @Nullable String version;
    private final @Nullable String error;
    private final Faults.Tally faults;
    private final WeakReference<ClassLoader> classLoader;

    PluginStatus(AdminHost.Plugin plugin, Extensions serving, Faults thrown) {
        id = plugin.id();
        version = plugin.version();
        error = plugin.error();
        faults = plugin.protocols().stream().map(thrown::of).reduce(Faults.Tally.NONE, Faults.Tally::plus);
        List<? extends ExtensionPoint> own = serving.byPlugin().get(id);
        classLoader = new WeakReference<>(
                own == null || own.isEmpty() ? null : own.get(0).getClass().getClassLoader());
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

    /**
     * {@return how often its protocols' code has thrown on a connection since the broker started} A client's violation
     * does not count.
     */
    public long faults() {
        return faults.count();
    }

    /** {@return the stack trace of the latest of the {@link #faults}} */
    public Optional<String> lastFault() {
        return faults.count() == 0 ? Optional.empty() : Optional.of(faults.latest());
    }

    /** {@return the loader of its classes, until the plugin has gone and they are collected} It is held weakly here. */
    public Optional<ClassLoader> classLoader() {
        return Optional.ofNullable(classLoader.get());
    }

    @Override
    public String toString() {
        return id + (version == null ? "" : " " + version) + (error == null ? ": started" : ": failed: " + error);
    }
}
