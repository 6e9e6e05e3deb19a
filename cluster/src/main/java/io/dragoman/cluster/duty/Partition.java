package io.dragoman.cluster.duty;

import io.dragoman.kernel.Kernel;
import io.dragoman.kernel.KernelSettings;
import io.dragoman.kernel.link.Shuttle;
import java.io.IOException;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One partition's kernel, while this node leads it. Any thread may use it. */
public final class Partition implements Office {
    private final Kernel kernel;
    private final Resolver resolver;
    private final Runnable onClose;
    private final Map<Executor, Shuttle> shuttles = new ConcurrentHashMap<>();

    // Guarded by this.
    private final Set<Guest> guests = new HashSet<>();
    private final IdentityHashMap<CompletableFuture<?>, Boolean> unanswered = new IdentityHashMap<>();
    private boolean retired;

    /** One who has a session here. */
    public interface Guest {
        /** The kernel has stopped, and has handed all its answers to their threads. Called on any thread. */
        void turnedOut();
    }

    Partition(Kernel kernel, Resolver resolver, Runnable onClose) {
        this.kernel = kernel;
        this.resolver = resolver;
        this.onClose = onClose;
    }

    /** The way to the kernel from the guest's thread; null if it is closing. */
    public synchronized @Nullable Shuttle admit(Guest guest, Executor thread) {
        if (retired) {
            return null;
        }
        guests.add(guest);
        return shuttles.computeIfAbsent(thread, kernel::shuttle);
    }

    public synchronized void leave(Guest guest) {
        guests.remove(guest);
    }

    @Override
    public void tend() {
        resolver.sweepIfDue(() -> ask(own -> own.border().doubts()));
    }

    @Override
    public synchronized boolean retireIfIdle() {
        retired |= guests.isEmpty();
        return retired;
    }

    @Override
    public void close() {
        synchronized (this) {
            retired = true;
        }
        onClose.run();
        kernel.close();
        List<CompletableFuture<?>> questions;
        synchronized (this) {
            guests.forEach(Guest::turnedOut);
            questions = List.copyOf(unanswered.keySet());
        }
        questions.forEach(answer -> answer.completeExceptionally(moved()));
    }

    /** Unlike the kernel's own, the answer fails if the kernel stops first. */
    <R> CompletableFuture<R> ask(Function<Kernel, CompletableFuture<R>> question) {
        CompletableFuture<R> answer;
        synchronized (this) {
            if (retired) {
                return CompletableFuture.failedFuture(moved());
            }
            answer = question.apply(kernel);
            unanswered.put(answer, true);
        }
        return answer.whenComplete((result, failure) -> {
            synchronized (this) {
                unanswered.remove(answer);
            }
        });
    }

    /** It never fails: a successor starts with the new settings. */
    CompletableFuture<?> reconfigure(KernelSettings settings) {
        kernel.enforce(settings.access());
        return ask(own -> own.reconfigure(settings.routes(), settings.policies()))
                .exceptionally(stopped -> null);
    }

    private static IOException moved() {
        return new IOException("the partition's leader has changed");
    }
}
