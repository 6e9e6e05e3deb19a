package io.dragoman.kernel.backlog;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.Message;
import io.dragoman.kernel.journal.BodyRecord;
import io.dragoman.kernel.journal.Position;
import org.jspecify.annotations.Nullable;

/**
 * One message's place in one backlog.
 *
 * <p>A waiting entry may be packed away whenever memory is trimmed, and comes back as another object. So only one that
 * is taken, or pinned by the {@link Loader}, may be kept past the current step.
 */
public final class Entry {
    /** Changes to it are written to the journal. */
    public static final int DURABLE = 1;

    /** It has been handed out before, or may have been. */
    public static final int HANDED_OUT = 1 << 4;

    /** It must be on disk before anyone sees it, because its sender could otherwise repeat it after a crash. */
    public static final int GUARDED = 1 << 7;

    /** The backlog's owner sent it. */
    public static final int LOCAL = 1 << 8;

    /** It is a copy of a message from before its subscription. */
    public static final int REPLAYED = 1 << 9;

    /** Its ticket is for a delivery made exactly once. */
    public static final int EXACTLY_ONCE = 1 << 10;

    /** The holder's client has confirmed that it has the message. */
    public static final int RECEIVED = 1 << 11;

    /** A policy may want an event when it is consumed or discarded. */
    public static final int REPORTED = 1 << 13;

    /** It went to just one of its topic's subscriptions, and goes to another if that one ends first. */
    public static final int SOLE_COPY = 1 << 14;

    /** It has yet to pass its subscription's selector. */
    public static final int UNFILTERED = 1 << 15;

    /** It is durable though its backlog is not, so after a restart it is in the storage's orphan backlog. */
    public static final int BEQUEATHED = 1 << 16;

    /** Of the entries that share a body, this one counts its size in the ledger. */
    static final int OWNS_BODY = 1 << 1;

    /** Other entries may refer to the same body. */
    static final int SHARED_BODY = 1 << 2;

    // Checkpoints store sums of these. Were they under half of what an entry takes, compaction would never end.
    private static final int OWN_BYTES_ON_DISK = 16;
    private static final int MARKS_BYTES_ON_DISK = 16;

    enum State {
        WAITING,
        TAKEN,
        GONE
    }

    // These are stored; EntryCodec uses the flag bits that are missing above.
    final long id;
    final int lane;
    int flags;
    long position = Position.NONE;
    /** On disk before any compression; until it is there, in memory. */
    int size;

    /** How much less than its size it takes on disk, by compression. */
    int savedBytes;

    int variant;
    int failures;
    long expiresAt;
    long notBefore;
    long holder;
    int ticket;
    long sendOrder;
    Marks marks = Marks.NONE;

    State state = State.WAITING;
    int pins;

    @Nullable
    Page page;

    @Nullable
    Parcel parcel;

    // Set by its feed while it is taken, because the message may have left memory by the time it is settled.
    public @Nullable Address address;
    public @Nullable Object group;

    Entry(long id, int lane, int flags) {
        this.id = id;
        this.lane = lane;
        this.flags = flags;
    }

    /** The message's number. Within one rank, a backlog is in the order of these. */
    public long id() {
        return id;
    }

    public int lane() {
        return lane;
    }

    /** Its id, or if it is replayed the one that its message first had, which is then its label. */
    public long originalId() {
        return has(REPLAYED) && marks().label() != 0 ? marks().label() : id();
    }

    /** What it adds to its backlog's {@link Backlog#bytes}. */
    public int sizeBytes() {
        return size;
    }

    public Marks marks() {
        return marks;
    }

    /** The message, or null if it is only on disk. */
    public @Nullable Message message() {
        return parcel == null ? null : parcel.message;
    }

    public boolean has(int flag) {
        return (flags & flag) != 0;
    }

    public void set(int flag, boolean on) {
        flags = on ? flags | flag : flags & ~flag;
    }

    public int failures() {
        return failures;
    }

    public void countFailures(int attempts) {
        failures = (int) Math.min((long) failures + attempts, Integer.MAX_VALUE);
    }

    public long expiresAt() {
        return expiresAt;
    }

    /** For an entry that is taken. */
    public void expireAt(long time) {
        expiresAt = time;
    }

    public boolean isExpired(long now) {
        return expiresAt != 0 && expiresAt <= now;
    }

    /** When its delay ends, or 0 once {@link #endDelay} has been called. */
    public long notBefore() {
        return notBefore;
    }

    /** For an entry that is taken. */
    public void delayUntil(long time) {
        notBefore = time;
    }

    public void endDelay() {
        notBefore = 0;
    }

    /** The catalog number of the session or prepared branch that keeps it across connections, or 0. */
    public long holder() {
        return holder;
    }

    public int ticket() {
        return ticket;
    }

    /** Rises with each delivery that its holder is sent. */
    public long sendOrder() {
        return sendOrder;
    }

    public void holdFor(long session, int sessionTicket, long order, boolean exactlyOnce) {
        holder = session;
        ticket = sessionTicket;
        sendOrder = order;
        set(EXACTLY_ONCE, exactlyOnce);
    }

    public void clearHolder() {
        holdFor(0, 0, 0, false);
        set(RECEIVED, false);
    }

    public boolean isWaiting() {
        return state == State.WAITING;
    }

    /** Whether it has been removed, by itself or with its whole backlog. */
    public boolean isGone() {
        return state == State.GONE;
    }

    boolean isPackable() {
        return state == State.WAITING && pins == 0 && holder == 0;
    }

    BodyRecord body() {
        return new BodyRecord(position, size - savedBytes, savedBytes);
    }

    void pointAt(BodyRecord body, int bodyVariant) {
        position = body.position();
        size = body.size() + body.savedBytes();
        savedBytes = body.savedBytes();
        variant = bodyVariant;
    }

    /**
     * Makes it what it is after a restart. Handing out is not stored, so any entry may have been. A receipt counts only
     * with its holder, but a checkpoint or a compaction also stores that of a session which is not kept.
     */
    Entry recover() {
        flags = (flags | HANDED_OUT) & ~(GUARDED | (holder == 0 ? RECEIVED : 0));
        return this;
    }

    /** Its share of the bytes that the journal must keep. */
    int weight() {
        return OWN_BYTES_ON_DISK
                + (marks.isEmpty() ? 0 : MARKS_BYTES_ON_DISK)
                + (has(OWNS_BODY) ? size - savedBytes : 0);
    }
}
