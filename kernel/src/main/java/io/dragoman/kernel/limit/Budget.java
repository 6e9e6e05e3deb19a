package io.dragoman.kernel.limit;

/**
 * The kernel's share of the heap, and how it is divided. All follows from one unit, an eighth of that share:
 *
 * <pre>
 * 1    messages in memory; the rest are left to the disk. It gives up to 3/4 of that to the last unit of the pool
 * 4    the pool: the index of waiting messages, and every {@link Quota}
 * 1/2  what addresses match
 * 1/4  for each network thread, requests that are not answered yet
 * </pre>
 *
 * Deliveries that sockets have not taken are copies outside the heap, and have two units there.
 */
public final class Budget {
    private static final int POOL_UNITS = 4;
    private static final int MIN_RESERVE_BYTES = 64 << 10;

    private final long unitBytes;
    private final long regionBytes;
    private long pooledBytes;

    public Budget(HeapShare share) {
        unitBytes = share.unitBytes();
        regionBytes = share.regionBytes();
    }

    public long unitBytes() {
        return unitBytes;
    }

    /**
     * The heap that a message of this size occupies, which can be twice as much. From half a region on, the collector gives
     * an array whole regions of its own.
     */
    public long occupiedBy(long bytes) {
        return bytes < regionBytes / 2 ? bytes : (bytes + regionBytes - 1) / regionBytes * regionBytes;
    }

    /** What messages in memory may take now. */
    public long cacheBytes() {
        return Math.max(unitBytes / 4, Math.min(unitBytes, POOL_UNITS * unitBytes - pooledBytes));
    }

    /** A limit for one kind of thing that clients can make, named in the plural. */
    public Quota quota(String things) {
        return new Quota(this, things, reserveBytes(), 2 * unitBytes);
    }

    /** A larger limit, for the queues and subscriptions that a broker is there to hold: nearly the whole pool. */
    public Quota largeQuota(String things) {
        return new Quota(this, things, reserveBytes(), POOL_UNITS * unitBytes - unitBytes / 4);
    }

    /** A smaller limit, for what is forgotten instead of refused, and so would otherwise always fill its quota. */
    public Quota smallQuota(String things) {
        return new Quota(this, things, reserveBytes(), unitBytes / 4);
    }

    /** Counts bytes of the pool as used, or as free again if they are negative. */
    public void charge(long bytes) {
        pooledBytes += bytes;
    }

    public long pooledBytes() {
        return pooledBytes;
    }

    /** Whether at least this much of the pool is used. */
    public boolean isFilledTo(int percent) {
        return 100 * pooledBytes >= POOL_UNITS * unitBytes * percent;
    }

    boolean hasRoomFor(long bytes) {
        return pooledBytes + bytes <= POOL_UNITS * unitBytes;
    }

    private long reserveBytes() {
        return Math.max(MIN_RESERVE_BYTES, unitBytes / 16);
    }
}
