package io.dragoman.kernel.limit;

/** One kernel's part of a heap that several may use equally. */
public record HeapShare(long heapBytes, long kernels) {
    // How the default collector divides a heap.
    private static final int REGIONS = 2048;
    private static final long MIN_REGION_BYTES = 1 << 20;
    private static final long MAX_REGION_BYTES = 32 << 20;

    public static HeapShare allOf(long heapBytes) {
        return new HeapShare(heapBytes, 1);
    }

    public HeapShare dividedAmong(long sharers) {
        return new HeapShare(heapBytes, kernels * sharers);
    }

    /** What the {@link Budget} counts in. */
    public long unitBytes() {
        return heapBytes / 8 / kernels;
    }

    /** It follows from the whole heap, however many share that. */
    long regionBytes() {
        long wanted = Math.min(Math.max(heapBytes / REGIONS, MIN_REGION_BYTES), MAX_REGION_BYTES);
        return Long.highestOneBit(2 * wanted - 1);
    }
}
