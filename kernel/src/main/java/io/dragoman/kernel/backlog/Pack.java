package io.dragoman.kernel.backlog;

import io.dragoman.api.message.Bytes;
import io.dragoman.kernel.codec.ByteReader;
import io.dragoman.kernel.codec.ByteWriter;
import io.dragoman.kernel.journal.Ledger;
import io.dragoman.kernel.journal.Position;
import io.dragoman.kernel.time.Timers;
import java.util.Arrays;
import java.util.List;

/**
 * The entries of a packed {@link Page}, as a few bytes each, with what lets it be counted, saved or dropped unread. It is
 * immutable, so a checkpoint is written from it on another thread.
 *
 * @param bytes a whole array
 * @param sizeBytes the sum of its entries' sizes
 * @param weight the sum of their shares in the ledger
 * @param commonFlags those that every entry has
 * @param anyFlags those that some entry has, and {@link #HELD}
 * @param recovered whether it is from before the restart, which its entries have yet to show
 */
record Pack(
        Bytes bytes,
        int count,
        long firstId,
        long lastId,
        long lastPosition,
        long sizeBytes,
        long weight,
        int oldestSegment,
        int newestSegment,
        int commonFlags,
        int anyFlags,
        long earliestExpiry,
        long earliestEndOfDelay,
        boolean recovered) {
    /** Stands for an entry that has a holder. */
    static final int HELD = 1 << 30;

    static final Pack EMPTY = new Pack(
            Bytes.wrap(new byte[0]), 0, 0, 0, 0, 0, 0, Integer.MAX_VALUE, 0, ~0, 0, Timers.NEVER, Timers.NEVER, false);

    /** With these entries, which are on disk and in order, after its own. */
    Pack plus(List<Entry> entries) {
        ByteWriter out = new ByteWriter(bytes.length() + 16 * entries.size()).putRaw(bytes.array(), 0, bytes.length());
        EntryCodec codec = new EntryCodec();
        codec.continueFrom(lastId, lastPosition);
        long newSizeBytes = sizeBytes;
        long newWeight = weight;
        int oldest = oldestSegment;
        int newest = newestSegment;
        int common = commonFlags;
        int any = anyFlags;
        long expiry = earliestExpiry;
        long endOfDelay = earliestEndOfDelay;
        for (Entry entry : entries) {
            codec.write(out, entry);
            newSizeBytes += entry.size;
            newWeight += entry.weight();
            oldest = Math.min(oldest, Position.segment(entry.position));
            newest = Math.max(newest, Position.segment(entry.position));
            common &= entry.flags;
            any |= entry.flags | (entry.holder == 0 ? 0 : HELD);
            expiry = entry.expiresAt == 0 ? expiry : Math.min(expiry, entry.expiresAt);
            endOfDelay = entry.notBefore == 0 ? endOfDelay : Math.min(endOfDelay, entry.notBefore);
        }
        Entry last = entries.get(entries.size() - 1);
        return new Pack(
                Bytes.wrap(out.toArray()),
                count + entries.size(),
                count == 0 ? entries.get(0).id : firstId,
                last.id,
                last.position,
                newSizeBytes,
                newWeight,
                oldest,
                newest,
                common,
                any,
                expiry,
                endOfDelay,
                recovered);
    }

    /** Copies, which belong to no page. */
    List<Entry> entries() {
        ByteReader in = new ByteReader(bytes.array());
        EntryCodec codec = new EntryCodec();
        Entry[] entries = new Entry[count];
        for (int i = 0; i < count; i++) {
            entries[i] = recovered ? codec.read(in).recover() : codec.read(in);
        }
        return Arrays.asList(entries);
    }

    boolean allHave(int flag) {
        return (commonFlags & flag) != 0;
    }

    boolean noneHas(int flags) {
        return (anyFlags & flags) == 0;
    }

    /** Holds its entries' weights in the ledger, or with a sign of -1 drops them. */
    void weighIn(Ledger ledger, int sign) {
        if (oldestSegment == newestSegment) {
            ledger.hold(Position.in(oldestSegment), sign * weight);
        } else {
            entries().forEach(entry -> ledger.hold(entry.position, (long) sign * entry.weight()));
        }
    }

    void write(ByteWriter out) {
        out.putBytes(bytes).putNumber(count).putNumber(firstId).putNumber(lastId);
        out.putNumber(lastPosition).putNumber(sizeBytes).putNumber(weight);
        out.putNumber(oldestSegment)
                .putNumber(newestSegment)
                .putNumber(commonFlags)
                .putNumber(anyFlags);
        out.putNumber(earliestExpiry).putNumber(earliestEndOfDelay);
    }

    static Pack recover(ByteReader in) {
        return new Pack(
                Bytes.wrap(in.getBytes().toArray()),
                in.getInt(),
                in.getNumber(),
                in.getNumber(),
                in.getNumber(),
                in.getNumber(),
                in.getNumber(),
                in.getInt(),
                in.getInt(),
                in.getInt(),
                in.getInt(),
                in.getNumber(),
                in.getNumber(),
                true);
    }
}
