package io.dragoman.server.plugin;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.runtime.ObjectMethods;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.ResourceBundle;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What a plugin that has stopped may still have in the JVM at large. */
final class Leftovers {
    private static final Logger LOG = LoggerFactory.getLogger(PluginHost.class);
    private static final long PATIENCE_MILLIS = 250;

    private record Placeholder(@Nullable Placeholder next) {}

    private Leftovers() {}

    /** Starts the JDK's timer thread, which would otherwise keep for good the plugin that first led to its use. */
    static void forestall() {
        CompletableFuture.delayedExecutor(0, TimeUnit.MILLISECONDS, Runnable::run)
                .execute(() -> {});
    }

    /** Clears the JDK's caches. A thread cannot safely be ended from outside, so one that goes on is only named. */
    static void clear(HostFirstClassLoader plugin) {
        ResourceBundle.clearCache(plugin);
        displaceLatestRecord();
        List<Thread> threads = threadsOf(plugin);
        long deadlineMillis = System.currentTimeMillis() + PATIENCE_MILLIS;
        try {
            for (Thread thread : threads) {
                thread.join(Math.max(1, deadlineMillis - System.currentTimeMillis()));
            }
        } catch (InterruptedException stopping) {
            Thread.currentThread().interrupt();
        }
        List<String> running =
                threads.stream().filter(Thread::isAlive).map(Thread::getName).toList();
        if (!running.isEmpty()) {
            LOG.warn(
                    "The plugin {} has stopped, but left threads that keep it in memory: {}",
                    plugin.pluginId(),
                    String.join(", ", running));
        }
    }

    // The JDK remembers the last record whose equals, hashCode or toString it made, and the last type of a component.
    private static void displaceLatestRecord() {
        try {
            MethodHandles.Lookup own = MethodHandles.lookup();
            MethodHandle next = own.findVirtual(Placeholder.class, "next", MethodType.methodType(Placeholder.class));
            for (String method : List.of("equals", "hashCode", "toString")) {
                ObjectMethods.bootstrap(own, method, MethodHandle.class, Placeholder.class, "next", next);
            }
        } catch (Throwable unexpected) {
            LOG.debug("The JDK may still remember a record of a plugin that has gone", unexpected);
        }
    }

    // A thread inherits the context class loader of the one that made it.
    private static List<Thread> threadsOf(ClassLoader plugin) {
        ThreadGroup root = Thread.currentThread().getThreadGroup();
        while (root.getParent() != null) {
            root = root.getParent();
        }
        Thread[] all = new Thread[2 * root.activeCount()];
        root.enumerate(all);
        return Arrays.stream(all)
                .filter(Objects::nonNull)
                .filter(thread -> thread.getContextClassLoader() == plugin)
                .toList();
    }
}
