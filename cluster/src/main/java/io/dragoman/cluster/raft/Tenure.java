package io.dragoman.cluster.raft;

import io.dragoman.api.message.Bytes;
import io.dragoman.api.store.Store;
import io.dragoman.kernel.codec.ByteWriter;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/**
 * A group's store, as one leader has it until it loses the lead. A change is durable once a majority has synced its entry
 * and this node has applied it. All that is written between two syncs shares an entry, up to a size.
 */
public final class Tenure implements Store {
    /** The most content of one entry. */
    static final int ENTRY_BYTES = 512 << 10;

    private static final int MAX_ENTRIES_UNDER_WAY = 8;
    private static final long FIRST_LOOK_MILLIS = 20;
    private static final long LOOK_MILLIS = 100;
    private static final int MAX_LOOKS = 300;
    private static final int NUDGES = 2;

    private final Replica replica;
    private final ReplicaMachine machine;
    private final long leadershipsLost;
    private final long number;
    private volatile boolean over;

    /** Waits until all that earlier leaders committed is in the files. */
    Tenure(Replica replica, ReplicaMachine machine) throws IOException {
        this.replica = replica;
        this.machine = machine;
        leadershipsLost = machine.leadershipsLost();
        number = await(replica.submit(new Change.Begin()));
    }

    /** Higher for each later one of its group. */
    public long number() {
        return number;
    }

    /** Once it is, whatever fails in its user is a consequence. */
    public boolean isOver() {
        return over || machine.leadershipsLost() != leadershipsLost;
    }

    @Override
    public List<String> list() throws IOException {
        return machine.files().list();
    }

    @Override
    public Writer create(String name, ByteBuffer header) throws IOException {
        byte[] start = new byte[header.remaining()];
        header.get(start);
        confirm(submit(new Change.Create(number, name, Bytes.wrap(start))));
        return new EntryWriter(name);
    }

    @Override
    public Reader open(String name) throws IOException {
        return machine.files().open(name);
    }

    @Override
    public void delete(String name) throws IOException {
        confirm(submit(new Change.Delete(number, name)));
    }

    @Override
    public long freeBytes() {
        return machine.files().freeBytes();
    }

    @Override
    public String describe(String name) {
        return name.isEmpty() ? replica.name() : machine.files().path(name).toString();
    }

    @Override
    public void close() {
        over = true;
    }

    private CompletableFuture<Long> submit(Change change) throws IOException {
        if (isOver()) {
            throw ended();
        }
        return replica.submit(change);
    }

    private void confirm(CompletableFuture<Long> currentTenure) throws IOException {
        if (await(currentTenure) != number) {
            throw ended();
        }
    }

    /**
     * Ratis's threads can miss a signal, and then sleep for up to half a second, so a further entry wakes them. Only a few
     * are sent: a leader that is kept busy never notices that it has lost its majority.
     */
    private long await(CompletableFuture<Long> answer) throws IOException {
        for (int look = 0; look < MAX_LOOKS && !isOver(); look++) {
            try {
                return answer.get(look == 0 ? FIRST_LOOK_MILLIS : LOOK_MILLIS, TimeUnit.MILLISECONDS);
            } catch (TimeoutException slow) {
                if (look < NUDGES) {
                    CompletableFuture<Long> unused = replica.submit(new Change.Nudge());
                }

            } catch (ExecutionException notTheLeader) {
                break;
            } catch (InterruptedException interrupted) {
                Thread.currentThread().interrupt();
                break;
            }
        }
        throw ended();
    }

    private IOException ended() {
        over = true;
        return new IOException("this node no longer leads " + replica.name());
    }

    private final class EntryWriter implements Writer {
        private final String name;
        private final Deque<CompletableFuture<Long>> underWay = new ArrayDeque<>();
        private final ByteWriter gathered = new ByteWriter();
        private long gatheredAt;

        EntryWriter(String name) {
            this.name = name;
        }

        @Override
        public void write(ByteBuffer from, long offset) throws IOException {
            if (offset != gatheredAt + gathered.size()) {
                send();
                gatheredAt = offset;
            }
            while (from.hasRemaining()) {
                int start = gathered.size();
                int count = Math.min(from.remaining(), ENTRY_BYTES - start);
                from.get(gathered.skip(count).array(), start, count);
                if (gathered.size() == ENTRY_BYTES) {
                    send();
                }
            }
        }

        @Override
        public void sync() throws IOException {
            send();
            while (!underWay.isEmpty()) {
                confirm(underWay.remove());
            }
        }

        @Override
        public void close() {}

        private void send() throws IOException {
            if (gathered.size() > 0) {
                if (underWay.size() == MAX_ENTRIES_UNDER_WAY) {
                    confirm(underWay.remove());
                }
                underWay.add(submit(
                        new Change.Write(number, name, gatheredAt, Bytes.wrap(gathered.array(), 0, gathered.size()))));
                gatheredAt += gathered.size();
                gathered.cutTo(0);
            }
        }
    }
}
