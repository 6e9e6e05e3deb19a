package io.dragoman.microbench;

import io.dragoman.api.message.Message;
import io.dragoman.api.session.Completion;
import io.dragoman.api.session.Refusal;
import io.dragoman.api.session.Session;
import io.dragoman.api.session.SessionListener;
import io.dragoman.api.session.SessionOptions;
import io.dragoman.api.store.Store;
import io.dragoman.kernel.Kernel;
import io.dragoman.kernel.KernelSettings;
import io.dragoman.kernel.Scheduler;
import io.dragoman.kernel.journal.JournalSettings;
import io.dragoman.kernel.journal.Progress;
import io.dragoman.kernel.journal.Volumes;
import io.dragoman.kernel.limit.HeapShare;
import io.dragoman.kernel.link.Wire;
import io.dragoman.kernel.operator.Inspector;
import io.dragoman.kernel.policy.Policy;
import io.dragoman.kernel.routing.Route;
import io.dragoman.kernel.routing.RouteTable;
import io.dragoman.kernel.store.FolderStore;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Function;

/**
 * The real kernel and journal with one session and no network. The calling thread is both the kernel's and the
 * connection's, and the clock moves only when it is told to.
 */
final class Rig implements Scheduler, SessionListener, Wire, Completion {
    private static final int SEGMENT_BYTES = 64 << 20;
    private static final long PATIENCE_NANOS = TimeUnit.MINUTES.toNanos(1);

    private final BlockingQueue<Runnable> tasks = new LinkedBlockingQueue<>();
    private final PriorityQueue<Alarm> alarms = new PriorityQueue<>(Comparator.comparingLong(Alarm::at));
    private final Kernel kernel;
    private long now = System.currentTimeMillis();
    private Session session;
    private int unanswered;

    private record Alarm(long at, Runnable task) {}

    Rig(Path folder, Policy policy) throws IOException {
        this(FolderStore.tryAcquire(folder, SEGMENT_BYTES, null).orElseThrow(), List.of(), List.of(policy));
    }

    Rig(Store store, List<Route> routes, List<Policy> policies) {
        KernelSettings settings = new KernelSettings(
                RouteTable.of(routes),
                policies,
                new JournalSettings(SEGMENT_BYTES, 0, JournalSettings.UNLIMITED, null),
                HeapShare.allOf(Runtime.getRuntime().maxMemory()));
        Volumes volumes = Volumes.of(store);
        kernel = Kernel.open(volumes, settings, this, failure -> execute(() -> failed(failure)), Progress.IGNORED);
        kernel.shuttle(this).open(SessionOptions.of("bench", "bench", SessionOptions.Claim.NONE), this, this);
        runUntil(() -> session != null);
    }

    Session session() {
        return session;
    }

    void send(Message message) {
        unanswered++;
        session.send(message, this);
    }

    void awaitAnswers() {
        runUntil(() -> unanswered == 0);
    }

    void advance(long millis) {
        now += millis;
    }

    <T> T inspect(Function<Inspector, CompletableFuture<T>> question) {
        CompletableFuture<T> answer = question.apply(kernel.inspector());
        runUntil(answer::isDone);
        return answer.join();
    }

    /** Waits for a task from the journal's threads whenever there is nothing else to do. */
    void runUntil(BooleanSupplier condition) {
        long start = System.nanoTime();
        while (!condition.getAsBoolean()) {
            if (System.nanoTime() - start > PATIENCE_NANOS) {
                throw new IllegalStateException("the kernel has not got there in a minute");
            }
            step();
        }
    }

    void close() {
        runUntil(CompletableFuture.runAsync(kernel::close)::isDone);
    }

    private void step() {
        while (!alarms.isEmpty() && alarms.peek().at() <= now) {
            tasks.add(alarms.remove().task());
        }
        try {
            Runnable task = tasks.poll(1, TimeUnit.MILLISECONDS);
            if (task != null) {
                task.run();
            }
        } catch (InterruptedException interrupted) {
            failed(interrupted);
        }
    }

    @Override
    public long now() {
        return now;
    }

    @Override
    public void execute(Runnable task) {
        tasks.add(task);
    }

    @Override
    public void schedule(Runnable task, long delayMillis) {
        alarms.add(new Alarm(now + delayMillis, task));
    }

    @Override
    public void done(Refusal refusal) {
        if (refusal != null) {
            ended(refusal);
        }
        unanswered--;
    }

    @Override
    public void opened(Session opened, boolean resumed) {
        session = opened;
    }

    @Override
    public void ended(Refusal why) {
        throw new IllegalStateException(why.description());
    }

    @Override
    public String peer() {
        return "the benchmark";
    }

    @Override
    public void flush() {}

    @Override
    public boolean congested() {
        return false;
    }

    @Override
    public void holdInput(boolean hold) {}

    @Override
    public void failed(Throwable problem) {
        throw new IllegalStateException(problem);
    }
}
