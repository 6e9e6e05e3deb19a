package io.dragoman.xmpp;

import io.dragoman.api.message.Bytes;
import io.dragoman.api.message.Message;
import io.dragoman.api.session.Delivery;
import java.lang.ref.WeakReference;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Serialises a topic's message once for all its receivers, on whichever threads they are.
 *
 * <p>Each rendering is held weakly, so the cache keeps no message alive: a garbage collection costs one more rendering
 * of those that are still being delivered. So does a race between two threads, which is why there is no lock.
 */
final class RenderingCache {
    @FunctionalInterface
    interface Renderer {
        Bytes render(Delivery delivery, long now);
    }

    private record Rendering(Message message, Bytes xml, long madeAt) {}

    /** A power of two, and some times the prefetch, by which one receiver may be ahead of another. */
    private static final int SLOTS = 4096;

    /** How far the time to live that a rendering shows may be out of date. */
    private static final int FRESH_MILLIS = 100;

    private final AtomicReferenceArray<@Nullable WeakReference<Rendering>> slots = new AtomicReferenceArray<>(SLOTS);
    private final Renderer renderer;

    RenderingCache(Renderer renderer) {
        this.renderer = renderer;
    }

    Bytes get(Delivery delivery, LongSupplier clock) {
        Message message = delivery.message();
        long now = message.expiresAt() == 0 ? 0 : clock.getAsLong();
        if (message.address().isQueue()) {
            return renderer.render(delivery, now);
        }
        int slot = (int) delivery.messageNumber() & (SLOTS - 1);
        WeakReference<Rendering> reference = slots.get(slot);
        Rendering rendering = reference == null ? null : reference.get();
        if (rendering == null || rendering.message() != message || now - rendering.madeAt() > FRESH_MILLIS) {
            rendering = new Rendering(message, renderer.render(delivery, now), now);
            slots.set(slot, new WeakReference<>(rendering));
        }
        return rendering.xml();
    }
}
