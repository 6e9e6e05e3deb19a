package io.dragoman.kernel.journal;

/** A place in the log as one number: 30 bits for the segment, 3 for the volume and 31 for the offset in that file. */
public final class Position {
    /** No place: segments count from 1. */
    public static final long NONE = 0;

    static final int MAX_SEGMENT = (1 << 30) - 1;
    static final int MAX_VOLUMES = 8;

    private Position() {}

    /** Somewhere in a segment, for the ledger. */
    public static long in(int segment) {
        return of(segment, 0, 0);
    }

    static long of(int segment, int volume, int offset) {
        return (long) segment << 34 | (long) volume << 31 | offset;
    }

    public static int segment(long position) {
        return (int) (position >>> 34);
    }

    static int volume(long position) {
        return (int) (position >>> 31) & (MAX_VOLUMES - 1);
    }

    static int offset(long position) {
        return (int) position & Integer.MAX_VALUE;
    }
}
