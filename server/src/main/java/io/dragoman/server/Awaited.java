package io.dragoman.server;

import io.dragoman.api.session.Completion;
import io.dragoman.api.session.Refusal;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** An answer that one of the program's threads waits for. */
final class Awaited implements Completion {
    /** How long a close waits for a store that is out of reach. */
    private static final long CLOSING_SECONDS = 30;

    private final CountDownLatch answered = new CountDownLatch(1);
    private volatile @Nullable Refusal refusal;

    @Override
    public void done(@Nullable Refusal why) {
        refusal = why;
        answered.countDown();
    }

    /** Throws {@link RefusedException}, with the waiting thread's stack, for a refusal. */
    void await() throws InterruptedException {
        await(Long.MAX_VALUE);
    }

    /** The same, and says whether the answer came in time. */
    boolean await(long timeoutNanos) throws InterruptedException {
        boolean inTime = answered.await(timeoutNanos, TimeUnit.NANOSECONDS);
        Refusal why = refusal;
        if (why != null) {
            throw new RefusedException(why);
        }
        return inTime;
    }

    /** For a close, which goes on whatever the answer, and which an interrupt does not cut short. Says whether one came. */
    boolean awaitWhileClosing() {
        long deadlineNanos = System.nanoTime() + TimeUnit.SECONDS.toNanos(CLOSING_SECONDS);
        boolean interrupted = false;
        while (answered.getCount() > 0 && deadlineNanos - System.nanoTime() > 0) {
            try {
                answered.await(deadlineNanos - System.nanoTime(), TimeUnit.NANOSECONDS);
            } catch (InterruptedException meanwhile) {
                interrupted = true;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
        return answered.getCount() == 0;
    }
}
