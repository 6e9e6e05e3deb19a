package io.dragoman.kernel.destination;

import io.dragoman.api.session.Refusal;

/** The memory that one kind of thing may take, by estimate, so that clients cannot make so many that the heap ends. */
public final class Quota {
    private final String things;
    private final long limitBytes;
    private long usedBytes;

    /** Names the things in the plural. */
    public Quota(String things, long limitBytes) {
        this.things = things;
        this.limitBytes = limitBytes;
    }

    /** Refuses unless this much more fits. */
    public void require(long bytes) {
        if (usedBytes + bytes > limitBytes) {
            throw new Refused(
                    Refusal.Reason.LIMIT,
                    "the broker's " + things + " have reached their limit of " + (limitBytes >> 10)
                            + " KB of memory, which grows with its heap");
        }
    }

    /** Never refuses: what was stored is recovered even if the heap has been made smaller since. */
    public void take(long bytes) {
        usedBytes += bytes;
    }

    public void give(long bytes) {
        usedBytes -= bytes;
    }
}
