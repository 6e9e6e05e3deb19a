package io.dragoman.kernel.journal;

/** A place in the log as one number, the segment above the offset, so that later places are greater. */
public final class Position {
    /** No place: segments count from 1. */
    public static final long NONE = 0;

    private Position() {}

    static long of(int segment, int offset) {
        return (long) segment << 32 | offset;
    }

    public static int segment(long position) {
        return (int) (position >>> 32);
    }

    static int offset(long position) {
        return (int) position;
    }
}
