package io.dragoman.cluster.intake;

import io.dragoman.api.store.Store;
import io.dragoman.cluster.wire.Stored;
import io.dragoman.kernel.Kernel;
import io.dragoman.kernel.KernelSettings;
import io.dragoman.kernel.journal.Progress;
import io.dragoman.kernel.journal.Volumes;
import io.dragoman.kernel.partition.Partitioning;
import io.dragoman.kernel.partition.Share;
import io.dragoman.kernel.store.FolderLock;
import io.dragoman.kernel.store.FolderStore;
import io.dragoman.kernel.store.Folders;
import io.dragoman.kernel.upkeep.Contents;
import io.dragoman.kernel.upkeep.Restore;
import io.dragoman.kernel.upkeep.Split;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.ratis.util.FileUtils;

/**
 * The folder {@code cluster/import} of the node that is to found a cluster. It has a journal for each partition, and a
 * manifest that is written last and deleted first. Without that the rest counts for nothing. Its calls block.
 */
public final class ImportFolder {
    private static final int FORMAT = 1;

    private final Path data;
    private final Path folder;

    /** Reads out a single broker's store. */
    public interface Source {
        /** Shows all of it, once. */
        void readInto(Contents contents) throws IOException;
    }

    record Manifest(Partitioning partitioning) {}

    public ImportFolder(Path data) {
        this.data = data.toAbsolutePath();
        folder = this.data.resolve("cluster").resolve("import");
    }

    /**
     * Fills it, in place of any earlier import, and returns the number of messages. If it throws, the node will not start
     * until an import has succeeded or its data folder has been emptied.
     *
     * @param checking hears of the partitions that have been read back
     */
    public long fill(Source source, Partitioning partitioning, KernelSettings settings, Progress checking)
            throws IOException {
        requireNew();
        try (FolderLock lock =
                FolderLock.tryAcquire(Folders.createDurably(data).toRealPath().resolve("lock"))) {
            if (lock == null) {
                throw new IOException("a broker or another import is using " + data);
            }
            requireNew();
            Folders.createDurably(folder);
            empty();
            try {
                long messages = divide(source, partitioning, settings);
                check(partitioning, settings, checking);
                Stored.write(manifest(), FORMAT, new Manifest(partitioning));
                return messages;
            } catch (IOException | RuntimeException failed) {
                empty();
                throw failed;
            }
        }
    }

    /** Whether there is an import, for a node that has yet to found its cluster. It throws if that cannot be used. */
    public boolean isReadyFor(Partitioning configured) throws IOException {
        if (!exists()) {
            return false;
        }
        if (!Files.exists(manifest())) {
            throw new IOException(data + " holds an import that did not finish. Run dragoman cluster import again, or"
                    + " empty the folder to do without it. Nothing was changed");
        }
        Partitioning made = Stored.read(manifest(), FORMAT, Manifest.class).partitioning;
        if (!made.equals(configured)) {
            throw new IOException("the import in " + data + " was made for " + describe(made)
                    + ", but the configuration has " + describe(configured) + ". Import again. Nothing was changed");
        }
        return true;
    }

    boolean exists() {
        return Files.exists(folder);
    }

    /** A partition's journal, to be read. */
    Store open(int partition) throws IOException {
        if (!Files.exists(manifest())) {
            throw new IOException(folder + " is gone");
        }
        return FolderStore.openToRead(folder.resolve("" + partition));
    }

    void delete() throws IOException {
        empty();
        Files.delete(folder);
    }

    private void requireNew() throws IOException {
        if (Files.exists(folder.resolveSibling("node")) || Files.exists(data.resolve("journal"))) {
            throw new IOException(data + " has been used by a broker. Data can be imported only into a new cluster, so"
                    + " give every node an empty data folder. Nothing was changed");
        }
    }

    private long divide(Source source, Partitioning partitioning, KernelSettings settings) throws IOException {
        List<Volumes> stores = new ArrayList<>();
        List<Restore> journals = new ArrayList<>();
        try {
            for (int partition = 0; partition < partitioning.count(); partition++) {
                stores.add(Volumes.of(FolderStore.tryAcquire(folder.resolve("" + partition), 0, null)
                        .orElseThrow()));
                journals.add(Restore.into(stores.get(partition), settings.journal(), settings.policies()));
            }
            Split split = new Split(partitioning, journals);
            source.readInto(split);
            long messages = split.finish();
            journals.forEach(Restore::finish);
            return messages;
        } finally {
            journals.forEach(Restore::close);
            for (Volumes store : stores) {
                store.close();
            }
        }
    }

    /** What would stop a partition's kernel is to stop the import. */
    private void check(Partitioning partitioning, KernelSettings settings, Progress progress) throws IOException {
        for (int partition = 0; partition < partitioning.count(); partition++) {
            Share share = new Share(partitioning, partition, 0, Share.WHOLE.carrier());
            try (Volumes store = Volumes.of(FolderStore.openToRead(folder.resolve("" + partition)))) {
                Kernel.survey(store, settings.forPartition(share, 1), 0, Progress.IGNORED);
            }
            progress.reached(partition + 1L, partitioning.count());
        }
    }

    /** The folder itself stays, so that no crash leaves a node that would found an empty cluster. */
    private void empty() throws IOException {
        Files.deleteIfExists(manifest());
        Folders.sync(folder);
        for (int partition = 0; partition < Partitioning.MAX_COUNT; partition++) {
            FileUtils.deleteFully(folder.resolve("" + partition));
        }
        Files.deleteIfExists(folder.resolve("manifest.new"));
    }

    private Path manifest() {
        return folder.resolve("manifest");
    }

    private static String describe(Partitioning partitioning) {
        return "partitions = " + partitioning.count() + " and topic_segments = " + partitioning.topicSegments();
    }
}
