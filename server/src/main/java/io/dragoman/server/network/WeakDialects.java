package io.dragoman.server.network;

import io.dragoman.api.message.Dialect;
import io.dragoman.api.message.Loss;
import io.dragoman.api.message.Message;
import io.dragoman.server.plugin.PluginContext;
import java.lang.ref.WeakReference;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Makes dialects fit for the kernel, which keeps them in traces and asks them on its own thread: the copies keep no plugin
 * in memory, and never throw. Confined to one event loop.
 */
final class WeakDialects {
    private static final Logger LOG = LoggerFactory.getLogger(Dialect.class);

    private final Map<Dialect, Dialect> copies = new WeakHashMap<>();

    /** It finds losses for as long as someone else keeps the original. */
    Dialect copyOf(Dialect original) {
        return copies.computeIfAbsent(
                original,
                own -> new Dialect(
                        own.name(),
                        own.losses().stream().map(WeakDialects::copyOf).toList()));
    }

    private static Loss copyOf(Loss original) {
        WeakReference<Predicate<Message>> test = new WeakReference<>(original.affects());
        String name = original.name();
        return new Loss(name, message -> {
            Predicate<Message> affects = test.get();
            try {
                return affects != null && PluginContext.call(affects, () -> affects.test(message));
            } catch (Throwable fault) {
                LOG.error("A plugin failed to say whether it can carry {}", name, fault);
                return false;
            }
        });
    }
}
