package io.dragoman.server.network;

import io.dragoman.api.session.Refusal;
import io.dragoman.server.config.Units;
import io.netty.util.concurrent.EventExecutor;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * One connection's part of the {@link InputBudget}. It moves in steps: a connection within its first step never waits,
 * and one that neither takes a step nor halves for {@link #PATIENCE} while others wait is ended as stalled.
 *
 * <p>A message stays counted while the kernel holds the connection's input back, for it is still in memory then.
 *
 * <p>Threading: confined to the connection's event loop, but for {@link #resume}.
 */
final class InputShare {
    /** So little counts as part of what any connection costs. */
    private static final int UNCOUNTED_HELD_BYTES = 4 << 10;

    static final int STEP_BYTES = 128 << 10;
    static final Duration PATIENCE = Duration.ofSeconds(2);

    /** Less than this is not worth the budget's lock. */
    private static final int UNCOUNTED_EXPANSION_BYTES = 64 << 10;

    private final ClientConnection connection;
    private final Gate gate;
    private final Output output;
    private final Handshake handshake;
    private final NetworkLoop loop;
    private final EventExecutor thread;
    private final InputBudget budget;

    // Written on this thread alone. The budget reads it when this share becomes the leader.
    private volatile long countedBytes;

    private long highestStep;
    private long pluginBytes;
    private long countedExpansionBytes;
    private long uncountedExpansionBytes;
    private @Nullable SilenceTimer patience;
    private boolean waiting;
    private boolean closed;

    InputShare(
            ClientConnection connection,
            Gate gate,
            Output output,
            Handshake handshake,
            NetworkLoop loop,
            EventExecutor thread) {
        this.connection = connection;
        this.gate = gate;
        this.output = output;
        this.handshake = handshake;
        this.loop = loop;
        this.thread = thread;
        this.budget = loop.host().budget();
    }

    void notePluginHolds(long bytes, Batches batches) {
        long counted = bytes > UNCOUNTED_HELD_BYTES ? bytes : 0;
        if (counted != pluginBytes) {
            pluginBytes = counted;
            batches.ensureEnd();
        }
    }

    boolean mayExpand(long bytes) {
        long wanted = uncountedExpansionBytes + bytes;
        if (wanted <= UNCOUNTED_EXPANSION_BYTES) {
            uncountedExpansionBytes = wanted;
            return true;
        }
        if (closed || !budget.expand(wanted)) {
            return false;
        }
        uncountedExpansionBytes = 0;
        countedExpansionBytes += wanted;
        return true;
    }

    /** Brings the budget up to date. It may end connections, this one too, so no plugin's code may be running. */
    void settle() {
        long heldBytes = heldBytes();
        uncountedExpansionBytes = 0;
        if ((heldBytes != countedBytes || countedExpansionBytes != 0) && !closed) {
            if (gate.heldByKernel()) {
                resize(Math.max(heldBytes, countedBytes));
            } else {
                shrinkTo(heldBytes);
            }
            loop.keepWithinBudget();
        }
    }

    /** Lets a waiting connection be read again, and returns what it holds. Any thread may call it. */
    long resume() {
        thread.execute(() -> {
            stopWaiting();
            if (countedBytes < STEP_BYTES) { // It has shrunk meanwhile, and may have nothing more to send.
                budget.stepAside(this, false);
            }
        });
        return countedBytes;
    }

    /** Whether ending the connection would free its share, which is not so while the kernel has that message. */
    boolean canBeFreed() {
        return !gate.heldByKernel();
    }

    /** Ends the connection for the sake of the others. */
    void evict(String why) {
        String cause = "it " + why + " with " + Units.formatSize(countedBytes >> 10 << 10)
                + " in the broker's memory, which other clients need (limits.max_input_memory)";
        close();
        connection.expel(new Refusal(Refusal.Reason.LIMIT, cause));
        // The memory is needed before this turn of the loop reads on.
        gate.tellPluginOfEnd();
        if (output.congested()) {
            gate.closeSocket();
        }
    }

    void close() {
        if (!closed) {
            closed = true;
            shrinkTo(0);
        }
    }

    /** Answers that the client does not read are what its input has turned into. */
    private long heldBytes() {
        return Math.max(pluginBytes, handshake.footprint()) + output.unsentAnswerBytes();
    }

    private void shrinkTo(long bytes) {
        if (countedExpansionBytes != 0) {
            budget.expand(-countedExpansionBytes);
            countedExpansionBytes = 0;
        }
        resize(bytes);
    }

    // A message in several frames shrinks a little as each is put with the others, and must keep its turn.
    private void resize(long bytes) {
        long before = countedBytes;
        long step = bytes / STEP_BYTES;
        boolean grew = step > highestStep;
        boolean finished = step < highestStep && 2 * step <= highestStep;
        if (grew || finished) {
            highestStep = step;
        }
        if (bytes != before) {
            countedBytes = bytes;
            budget.resize(this, before, bytes);
            loop.resized(this, before, bytes, grew || finished);
        }
        if (finished) {
            budget.stepAside(this, waiting);
            stopWaiting();
        } else if (grew && !waiting && !budget.mayGrow(this, bytes)) {
            waiting = true;
            gate.holdForMemory(true);
        }
        watch(step > 0 || countedExpansionBytes != 0, grew || finished);
    }

    private void stopWaiting() {
        if (waiting) {
            waiting = false;
            gate.holdForMemory(false);
            watch(patience != null, true);
        }
    }

    private void watch(boolean large, boolean moved) {
        if (patience == null) {
            patience = large ? SilenceTimer.start(thread, PATIENCE, this::stoodStill) : null;
        } else if (!large) {
            patience.cancel();
            patience = null;
        } else if (moved) {
            patience.noteActivity();
        }
    }

    private void stoodStill() {
        long before = highestStep;
        // What the kernel still has after this long waits for a full queue, and is in the kernel's own budget.
        shrinkTo(heldBytes());
        if (gate.heldByKernel()) {
            budget.stepAside(this, false);
        } else if (!waiting && highestStep == before && budget.hasWaiters()) {
            evict("has stalled");
        }
    }
}
