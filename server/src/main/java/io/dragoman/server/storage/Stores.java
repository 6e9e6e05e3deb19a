package io.dragoman.server.storage;

import io.dragoman.api.store.Store;
import io.dragoman.kernel.journal.JournalSettings;
import io.dragoman.kernel.journal.StoreException;
import io.dragoman.kernel.journal.Volumes;
import io.dragoman.kernel.store.FolderStore;
import io.dragoman.kernel.store.MemoryStore;
import io.dragoman.server.config.StoreSettings;
import io.dragoman.server.config.StoreSettings.Folders;
import io.dragoman.server.config.StoreSettings.Memory;
import io.dragoman.server.config.StoreSettings.Provided;
import io.dragoman.server.config.Units;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The stores that a configuration and a data folder name, not yet opened. Failures are {@link StoreException}s. */
public record Stores(StoreSettings settings, Path dataFolder) {
    private static final Logger LOG = LoggerFactory.getLogger(Stores.class);

    /** A folder that is laid out as a backup is, with a journal of each of these names. */
    public static Stores within(Path folder, Collection<String> names, JournalSettings journal) {
        Map<String, Path> others = new TreeMap<>();
        names.stream()
                .filter(name -> !name.equals(Volumes.MAIN))
                .forEach(name -> others.put(name, partOf(folder, name)));
        return new Stores(new StoreSettings(new Folders(others, null), journal), folder);
    }

    /** Takes them for a broker, making those that are new. It is empty while another process has any. */
    public Optional<Volumes> tryAcquire() {
        return tryAcquire(true);
    }

    /** The same for a tool, which makes no spare files and archives nothing. */
    public Optional<Volumes> tryAcquireForUpkeep() {
        return tryAcquire(false);
    }

    /** Opens them to be read, whether or not a broker has them. It refuses a store that does not exist. */
    public Volumes openToRead() {
        requireExisting();
        try {
            return settings.home() instanceof Provided provided
                    ? Volumes.of(provided.location().openToRead())
                    : openEach((name, folder) -> Optional.of(FolderStore.openToRead(folder)))
                            .orElseThrow();
        } catch (IOException e) {
            throw unusable(e);
        }
    }

    /** Whether the data folder is that of a cluster's node. */
    public boolean belongToNode() {
        return Files.exists(dataFolder.resolve("cluster").resolve("node"));
    }

    /** Keeps a node whose configuration has lost its cluster from starting as an empty broker. */
    public void requireNoNode() {
        if (belongToNode()) {
            throw new StoreException(
                    dataFolder
                            + " is the data folder of a cluster's node, but the configuration has no [cluster]. Nothing was changed");
        }
    }

    /** Keeps a tool from making an empty store out of a mistyped name, and then finding it sound. */
    public void requireExisting() {
        requireLasting();
        if (settings.home() instanceof Provided provided) {
            try {
                provided.location().openToRead().close();
            } catch (IOException e) {
                throw unusable(e);
            }
        } else if (!Files.isDirectory(dataFolder.resolve("journal"))) {
            throw new StoreException("there is no store in " + dataFolder + ". Name the data folder with --data");
        }
    }

    public void requireLasting() {
        if (settings.home() instanceof Memory) {
            throw new StoreException("a store of type memory exists only inside its running broker");
        }
    }

    /** Logs each way in which they promise less than the default does. */
    public void warnOfWeakModes() {
        JournalSettings journal = settings.journal();
        if (settings.home() instanceof Memory) {
            LOG.warn(
                    "The store is of type memory: it keeps nothing when the broker stops, and holds at most {} MB",
                    journal.maxBytes() >> 20);
        }
        if (journal.syncIntervalMillis() != 0) {
            LOG.warn(
                    "The store syncs every {}, which is the weaker mode: a power cut can lose the messages that were"
                            + " confirmed in that time. sync = \"always\" loses none",
                    Units.format(Duration.ofMillis(journal.syncIntervalMillis())));
        }
    }

    /** What they are, in words that fit a sentence. */
    public String place() {
        return settings.home() instanceof Folders ? "the data folder " + dataFolder : "the store";
    }

    private Optional<Volumes> tryAcquire(boolean forBroker) {
        try {
            if (settings.home() instanceof Provided provided) {
                return provided.location().tryAcquire().map(Volumes::of);
            }
            if (!(settings.home() instanceof Folders folders)) {
                return Optional.of(Volumes.of(new MemoryStore()));
            }
            requireApart(folders);
            int spareBytes = forBroker
                    ? settings.journal().segmentBytesFor(folders.others().size() + 1)
                    : 0;
            Path archive = forBroker ? folders.archive() : null;
            return openEach((name, folder) ->
                    FolderStore.tryAcquire(folder, spareBytes, archive == null ? null : partOf(archive, name)));
        } catch (IOException e) {
            throw unusable(e);
        }
    }

    /** A broker that locked one folder twice would stand by for itself. */
    private void requireApart(Folders folders) {
        Path main = dataFolder.toAbsolutePath().normalize();
        if (folders.others().containsValue(main) || main.equals(folders.archive())) {
            throw new StoreException(
                    main + " is the data folder, so it cannot also be in [store] journals or archive. Choose another");
        }
    }

    /** All or none, and the main one first, so that two standbys cannot each get a part. */
    private Optional<Volumes> openEach(Opener opener) throws IOException {
        Map<String, Path> folders = new TreeMap<>(((Folders) settings.home()).others());
        Store main = opener.open(Volumes.MAIN, dataFolder).orElse(null);
        if (main == null) {
            return Optional.empty();
        }
        Map<String, Store> others = new TreeMap<>();
        try {
            for (Map.Entry<String, Path> folder : folders.entrySet()) {
                Store store = opener.open(folder.getKey(), folder.getValue()).orElse(null);
                if (store == null) {
                    return Optional.empty();
                }
                others.put(folder.getKey(), store);
            }
            return Optional.of(new Volumes(main, others));
        } finally {
            if (others.size() < folders.size()) {
                new Volumes(main, others).close();
            }
        }
    }

    private StoreException unusable(IOException cause) {
        return new StoreException("cannot use " + place(), cause);
    }

    /** Where an archive or a backup keeps one journal. */
    private static Path partOf(Path folder, String name) {
        return name.equals(Volumes.MAIN) ? folder : folder.resolve("journals").resolve(name);
    }

    private interface Opener {
        Optional<Store> open(String name, Path folder) throws IOException;
    }
}
