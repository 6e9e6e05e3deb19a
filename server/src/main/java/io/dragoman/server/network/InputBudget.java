package io.dragoman.server.network;

import io.dragoman.server.config.Limits;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/**
 * The memory that all connections together hold of what is on its way in. Each has an {@link InputShare} of it.
 *
 * <pre>
 * up to a third    all are read
 * above that       one that goes on growing waits, but for the leader, which may finish its message. Then the next
 *                  leads, so that partial messages cannot wait for each other for ever
 * above the limit  connections are ended, those first that have not moved for longest
 * </pre>
 *
 * The leader's one message comes on top of the limit. What input expands to is on the heap, and has an account of its
 * own, of two thirds of the limit.
 *
 * <p>Threading: any thread may use it. No connection's code runs under its lock.
 */
public final class InputBudget {
    /** What a connection that goes on is expected to add before it is next asked to wait. */
    private static final int RESUMED_BYTES = 256 << 10;

    private final long limitBytes;
    private final int maxMessageBytes;
    private final Deque<InputShare> waiting = new ArrayDeque<>();
    private @Nullable InputShare leader;
    private long leaderBytes;
    private boolean newestIsNext;
    private long heldBytes;
    private long expandedBytes;
    private int loops;

    InputBudget(Limits limits) {
        limitBytes = limits.inputMemoryBytes();
        maxMessageBytes = limits.maxMessageBytes();
    }

    synchronized void addLoop() {
        loops++;
    }

    /** Notes that a share has changed its size. */
    synchronized void resize(InputShare share, long fromBytes, long toBytes) {
        heldBytes += toBytes - fromBytes;
        if (share == leader) {
            leaderBytes = toBytes;
        }
        if (toBytes < fromBytes) {
            letOthersGoOn();
        }
    }

    /** Whether a share that has grown to this size may be read on. If not, it is resumed later. */
    synchronized boolean mayGrow(InputShare share, long bytes) {
        if (heldBytes <= limitBytes / 3 || share == leader) {
            return true;
        }
        if (leader == null) {
            leader = share;
            leaderBytes = bytes;
            return true;
        }
        waiting.add(share);
        return false;
    }

    /** The share neither leads nor waits any more. */
    synchronized void stepAside(InputShare share, boolean wasWaiting) {
        if (wasWaiting) {
            waiting.remove(share);
        }
        if (share == leader) {
            leader = null;
            leaderBytes = 0;
            letOthersGoOn();
        }
    }

    synchronized boolean hasWaiters() {
        return !waiting.isEmpty();
    }

    /** Whether a loop that holds this much must end a connection. One with less than its part is not to blame. */
    synchronized boolean isExceededBy(long loopBytes) {
        return heldBytes - Math.min(leaderBytes, maxMessageBytes) > limitBytes && loopBytes > limitBytes / loops;
    }

    /** Takes heap for what input expands to, if there is enough, or gives it back if the bytes are negative. */
    synchronized boolean expand(long bytes) {
        if (expandedBytes + bytes > limitBytes / 3 * 2) {
            return false;
        }
        expandedBytes += bytes;
        return true;
    }

    private void letOthersGoOn() {
        if (leader == null && !waiting.isEmpty()) {
            leader = next();
            leaderBytes = leader.resume();
        }
        for (long room = limitBytes / 3 - heldBytes; room > 0 && !waiting.isEmpty(); room -= RESUMED_BYTES) {
            next().resume();
        }
    }

    // Stalled clients look like any other until they are read. By turns, neither do they keep a newcomer waiting while
    // each is found out, nor do newcomers starve the rest.
    private InputShare next() {
        newestIsNext = !newestIsNext;
        return newestIsNext ? waiting.removeLast() : waiting.removeFirst();
    }
}
