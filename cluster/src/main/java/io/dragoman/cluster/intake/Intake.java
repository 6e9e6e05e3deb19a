package io.dragoman.cluster.intake;

import io.dragoman.api.message.Bytes;
import io.dragoman.api.store.Store;
import io.dragoman.cluster.net.Query;
import io.dragoman.cluster.net.Switchboard;
import io.dragoman.cluster.raft.Consensus;
import io.dragoman.cluster.roster.Roster;
import io.dragoman.cluster.roster.View;
import io.dragoman.cluster.wire.Stored;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Brings the journals of the founder's {@link ImportFolder} into their partitions. Any thread may use it.
 *
 * <p>Whoever leads a partition fetches its files from the founder one by one, and counts them in the partition's own file
 * {@code imported}. So a new leader goes on where the last one stopped, and no kernel opens on less than all of them.
 */
public final class Intake {
    private static final Logger LOG = LoggerFactory.getLogger(Intake.class);
    private static final String TALLY = "imported";
    private static final int FORMAT = 1;
    private static final int CHUNK_BYTES = 512 << 10;
    private static final long ANSWER_SECONDS = 30;

    private final ImportFolder folder;
    private final String ownPeer;
    private final Switchboard switchboard;
    private final Executor blocking;
    private final AtomicBoolean waiting = new AtomicBoolean();
    private final AtomicBoolean discarded = new AtomicBoolean();

    record Tally(int copied, int total) {
        boolean isComplete() {
            return copied == total;
        }
    }

    record ListImported(String importer, int partition) implements Query<ImportedFiles> {}

    record ImportedFiles(List<String> names) {}

    /** Its answer is short only at the end of the file. */
    record ReadImported(String importer, int partition, String name, long offset) implements Query<ImportedChunk> {}

    record ImportedChunk(Bytes content) {}

    public Intake(ImportFolder folder, String ownPeer, Switchboard switchboard, Executor blocking) {
        this.folder = folder;
        this.ownPeer = ownPeer;
        this.switchboard = switchboard;
        this.blocking = blocking;
        switchboard.answer(ListImported.class, list -> reading(list.importer, list.partition, Intake::list));
        switchboard.answer(
                ReadImported.class, read -> reading(read.importer, read.partition, store -> read(store, read)));
    }

    /**
     * Whether a group's store has all that was imported for it. It first copies at most one file, and blocks meanwhile. It
     * throws only what that store does.
     *
     * @param again is run if there is a next file to ask for at once
     */
    public boolean completes(Roster roster, int group, Store store, Runnable again) throws IOException {
        String importer = roster.importer();
        if (importer == null
                || group == roster.shape().register()
                || tallyIn(store).isComplete()) {
            return true;
        }
        if (advance(importer, group, store)) {
            again.run();
        }
        return false;
    }

    /** Deletes the folder once every partition serves, for then a majority has each one's part. It does not block. */
    public void viewChanged(View view) {
        Roster roster = view.roster();
        if (roster != null
                && ownPeer.equals(roster.importer())
                && IntStream.range(0, roster.shape().partitions()).allMatch(each -> view.leaderOf(each) != null)
                && !discarded.getAndSet(true)) {
            blocking.execute(this::discardFolder);
        }
    }

    private boolean advance(String founder, int partition, Store store) throws IOException {
        Tally tally = tallyIn(store);
        try {
            List<String> names = ask(founder, new ListImported(founder, partition)).names;
            copy(founder, partition, names.get(tally.copied), store);
            tally = new Tally(tally.copied + 1, names.size());
        } catch (ExecutionException | TimeoutException unanswered) {
            if (!waiting.getAndSet(true)) {
                LOG.warn(
                        "Partition {} waits for its imported data, which is on the node {}: {}",
                        partition,
                        Consensus.nodeOf(founder),
                        Switchboard.causeOf(unanswered).toString());
            }
            return false;
        } catch (InterruptedException stopping) {
            Thread.currentThread().interrupt();
            return false;
        }
        waiting.set(false);
        store.create(TALLY, ByteBuffer.wrap(Stored.encode(FORMAT, tally))).close();
        LOG.info("Imported {} of {} files into partition {}", tally.copied, tally.total, partition);
        return true;
    }

    private void discardFolder() {
        try {
            if (folder.exists()) {
                folder.delete();
                LOG.info("The import is complete");
            }
        } catch (IOException undeletable) {
            LOG.warn("The import is complete, but its files are left: {}", undeletable.toString());
        }
    }

    private void copy(String founder, int partition, String name, Store store)
            throws IOException, ExecutionException, TimeoutException, InterruptedException {
        try (Store.Writer file = store.create(name, ByteBuffer.allocate(0))) {
            Bytes chunk;
            long offset = 0;
            do {
                chunk = ask(founder, new ReadImported(founder, partition, name, offset)).content;
                file.write(ByteBuffer.wrap(chunk.array(), chunk.offset(), chunk.length()), offset);
                offset += chunk.length();
            } while (chunk.length() == CHUNK_BYTES);
            file.sync();
        }
    }

    private <R> R ask(String founder, Query<R> query)
            throws ExecutionException, TimeoutException, InterruptedException {
        return switchboard.ask(Consensus.nodeOf(founder), query).get(ANSWER_SECONDS, TimeUnit.SECONDS);
    }

    private <R> CompletableFuture<R> reading(String importer, int partition, Reading<R> reading) {
        if (!importer.equals(ownPeer)) {
            return CompletableFuture.failedFuture(new IOException("it no longer has the data folder with the import"));
        }
        return CompletableFuture.supplyAsync(
                () -> {
                    try (Store store = folder.open(partition)) {
                        return reading.from(store);
                    } catch (IOException unreadable) {
                        throw new UncheckedIOException(unreadable);
                    }
                },
                blocking);
    }

    private static ImportedFiles list(Store store) throws IOException {
        return new ImportedFiles(store.list().stream().sorted().toList());
    }

    private static ImportedChunk read(Store store, ReadImported read) throws IOException {
        if (!store.list().contains(read.name)) {
            throw new IOException("the import has no file " + read.name);
        }
        try (Store.Reader file = store.open(read.name)) {
            ByteBuffer chunk = ByteBuffer.allocate(CHUNK_BYTES);
            file.read(chunk, read.offset);
            return new ImportedChunk(Bytes.wrap(chunk.array(), 0, chunk.position()));
        }
    }

    private static Tally tallyIn(Store store) throws IOException {
        return store.list().contains(TALLY)
                ? Stored.read(store, TALLY, FORMAT, Tally.class)
                : new Tally(0, Integer.MAX_VALUE);
    }

    private interface Reading<R> {
        R from(Store store) throws IOException;
    }
}
