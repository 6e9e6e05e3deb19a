package io.dragoman.cluster.gateway;

import io.dragoman.kernel.link.Wire;

/** Stops reading from a client while too much of what it asked is unanswered. Confined to the connection's thread. */
final class InputFlow {
    private static final int MAX_UNANSWERED_BYTES = 2 << 20;

    private final Gateway gateway;
    private final Wire wire;
    private long unansweredBytes;
    private int stoppers;
    private boolean held;
    private boolean closed;

    InputFlow(Gateway gateway, Wire wire) {
        this.gateway = gateway;
        this.wire = wire;
    }

    void count(long bytes) {
        if (!closed) {
            unansweredBytes += bytes;
            gateway.countUnanswered(bytes);
            if (bytes > 0 && (unansweredBytes > MAX_UNANSWERED_BYTES || gateway.isOverloaded())) {
                hold(true);
            }
        }
    }

    /** Counts the held-back sends that are past their partition's allowance. */
    void countStoppers(int change) {
        stoppers += change;
        if (stoppers > 0 && !closed) {
            hold(true);
        }
    }

    boolean isHeld() {
        return held;
    }

    /** Call it at the end of a batch. */
    void resumeIfEased() {
        if (!closed && stoppers == 0 && unansweredBytes <= (gateway.isOverloaded() ? 0 : MAX_UNANSWERED_BYTES / 2)) {
            hold(false);
        }
    }

    void close() {
        count(-unansweredBytes);
        closed = true;
    }

    private void hold(boolean hold) {
        if (hold != held) {
            held = hold;
            wire.holdInput(hold);
        }
    }
}
