package io.dragoman.server.plugin;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Makes a plugin's class loader the thread's context class loader while its code runs, which is where {@link
 * java.util.ServiceLoader} and many libraries look. It costs two writes of a field.
 */
public final class PluginContext {
    private PluginContext() {}

    /** Runs code of the plugin that this object belongs to. */
    public static <T> T call(Object ofThePlugin, Supplier<T> code) {
        ClassLoader outer = enter(ofThePlugin.getClass().getClassLoader());
        try {
            return code.get();
        } finally {
            set(outer);
        }
    }

    /** Returns what to hand to {@link #set}, in a {@code finally} block. */
    public static @Nullable ClassLoader enter(@Nullable ClassLoader plugin) {
        Thread thread = Thread.currentThread();
        ClassLoader outer = thread.getContextClassLoader();
        thread.setContextClassLoader(plugin);
        return outer;
    }

    /** It writes only if need be, for it is on the path of a delivery. */
    public static void set(@Nullable ClassLoader loader) {
        Thread thread = Thread.currentThread();
        if (thread.getContextClassLoader() != loader) {
            thread.setContextClassLoader(loader);
        }
    }

    /** The id of the plugin whose jar this loader reads, or null if it is another loader. */
    public static @Nullable String pluginOf(@Nullable ClassLoader loader) {
        return loader instanceof HostFirstClassLoader own ? own.pluginId() : null;
    }
}
