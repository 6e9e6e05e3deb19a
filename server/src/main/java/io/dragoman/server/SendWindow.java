package io.dragoman.server;

import java.util.concurrent.TimeUnit;

/** Makes a local client's senders wait while too much is unanswered, as a socket would. Any thread may use it. */
final class SendWindow {
    private static final long MAX_UNANSWERED_BYTES = 2 << 20;
    private static final int MAX_UNTOLD = 65_536;

    private long unansweredBytes;
    private int untold;
    private boolean held;
    private boolean ended;

    /**
     * Takes room for a send, which may be larger than the whole window. Says whether there was any in time.
     *
     * @param behindCallbacks whether also to wait for the program's callbacks, which one of those cannot
     */
    synchronized boolean enter(long bytes, boolean behindCallbacks, long timeoutNanos) throws InterruptedException {
        if (isShut(behindCallbacks)) {
            long startNanos = System.nanoTime();
            do {
                long leftNanos = timeoutNanos - (System.nanoTime() - startNanos);
                if (leftNanos <= 0) {
                    return false;
                }
                TimeUnit.NANOSECONDS.timedWait(this, leftNanos);
            } while (isShut(behindCallbacks));
        }
        unansweredBytes += bytes;
        return true;
    }

    synchronized void leave(long bytes) {
        boolean wasFull = unansweredBytes >= MAX_UNANSWERED_BYTES;
        unansweredBytes -= bytes;
        if (wasFull && unansweredBytes < MAX_UNANSWERED_BYTES) {
            notifyAll();
        }
    }

    /** Counts the futures that have been handed out and not completed yet. */
    synchronized void countUntold(int change) {
        untold += change;
        if (change < 0 && untold == MAX_UNTOLD - 1) {
            notifyAll();
        }
    }

    /** The broker wants no more for now, or does again. */
    synchronized void hold(boolean hold) {
        held = hold;
        notifyAll();
    }

    /** Lets everyone through, to be refused. */
    synchronized void end() {
        ended = true;
        notifyAll();
    }

    private boolean isShut(boolean behindCallbacks) {
        return !ended && (held || unansweredBytes >= MAX_UNANSWERED_BYTES || (behindCallbacks && untold >= MAX_UNTOLD));
    }
}
