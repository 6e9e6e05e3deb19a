package io.dragoman.cluster.raft;

import static java.util.Objects.requireNonNull;

import io.dragoman.cluster.wire.Stored;
import io.dragoman.kernel.store.Folders;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.ratis.server.protocol.TermIndex;
import org.apache.ratis.server.storage.FileInfo;
import org.apache.ratis.server.storage.RaftStorage;
import org.apache.ratis.statemachine.SnapshotInfo;
import org.apache.ratis.statemachine.SnapshotRetentionPolicy;
import org.apache.ratis.statemachine.StateMachineStorage;
import org.apache.ratis.statemachine.impl.FileListSnapshotInfo;
import org.apache.ratis.util.FileUtils;
import org.jspecify.annotations.Nullable;

/**
 * A replica's snapshots, each a folder named for its index. It holds a hard link to every file of the store, and a
 * manifest with their sizes. So a snapshot costs no copy, and Ratis sends it to a follower file by file.
 *
 * <p>A file may have grown since. That does no harm: the log's later entries write the same bytes to the same places.
 */
final class Snapshots implements StateMachineStorage {
    private static final int FORMAT = 1;
    // No file of a store has an underscore in its name.
    private static final String MANIFEST = "_manifest";

    private final ReplicaFiles files;
    private final Path folder;
    private final Path incoming;
    private volatile @Nullable SnapshotInfo latest;

    record Manifest(long term, long index, long tenure, Map<String, Long> sizes) {}

    Snapshots(RaftStorage storage, ReplicaFiles files) {
        this.files = files;
        folder = storage.getStorageDir().getStateMachineDir().toPath();
        incoming = storage.getStorageDir().getTmpDir().toPath();
    }

    /** Makes the files what they were at the latest snapshot, and returns its manifest; null if there is none. */
    @Nullable
    Manifest restore() throws IOException {
        if (indexes().isEmpty()) {
            takeBackReplaced();
        }
        files.clear();
        List<Long> indexes = indexes();
        if (indexes.isEmpty()) {
            return null;
        }
        Path snapshot = folder.resolve(Collections.max(indexes).toString());
        Manifest manifest = Stored.read(snapshot.resolve(MANIFEST), FORMAT, Manifest.class);
        for (Map.Entry<String, Long> file : manifest.sizes.entrySet()) {
            Path own = Files.createLink(files.path(file.getKey()), snapshot.resolve(file.getKey()));
            try (FileChannel channel = FileChannel.open(own, StandardOpenOption.WRITE)) {
                channel.truncate(file.getValue());
            }
        }
        Folders.sync(requireNonNull(folder.getParent()));
        publish(manifest);
        return manifest;
    }

    void take(TermIndex applied, long tenure) throws IOException {
        Path snapshot = folder.resolve(String.valueOf(applied.getIndex()));
        if (Files.exists(snapshot)) {
            return;
        }
        files.sync(true);
        Path draft = folder.resolve("draft");
        FileUtils.deleteFully(draft);
        Files.createDirectories(draft);
        Map<String, Long> sizes = new TreeMap<>();
        for (String name : files.list()) {
            sizes.put(name, Files.size(Files.createLink(draft.resolve(name), files.path(name))));
        }
        Manifest manifest = new Manifest(applied.getTerm(), applied.getIndex(), tenure, sizes);
        Stored.write(draft.resolve(MANIFEST), FORMAT, manifest);
        Files.move(draft, snapshot, StandardCopyOption.ATOMIC_MOVE);
        Folders.sync(folder);
        publish(manifest);
    }

    /** Ratis does not sync a snapshot that it receives, though it then drops the log that this stands for. */
    void syncIncoming() throws IOException {
        try (Stream<Path> paths = Files.walk(incoming)) {
            for (Path path : paths.toList()) {
                if (Files.isDirectory(path)) {
                    Folders.sync(path);
                } else {
                    try (FileChannel file = FileChannel.open(path, StandardOpenOption.WRITE)) {
                        file.force(true);
                    }
                }
            }
        }
    }

    /** Nor does it delete what arrived of one whose transfer broke off. */
    void clearIncoming() throws IOException {
        FileUtils.deleteFully(incoming);
    }

    @Override
    public @Nullable SnapshotInfo getLatestSnapshot() {
        return latest;
    }

    @Override
    public void init(RaftStorage storage) {}

    @Override
    public void format() {}

    @Override
    public void cleanupOldSnapshots(SnapshotRetentionPolicy policy) {}

    private void publish(Manifest manifest) throws IOException {
        Path snapshot = folder.resolve(String.valueOf(manifest.index));
        List<FileInfo> parts = Stream.concat(manifest.sizes.keySet().stream(), Stream.of(MANIFEST))
                .map(name -> new FileInfo(snapshot.resolve(name), null))
                .toList();
        latest = new FileListSnapshotInfo(parts, manifest.term, manifest.index);
        for (long older : indexes()) {
            if (older < manifest.index) {
                FileUtils.deleteFully(folder.resolve(String.valueOf(older)));
            }
        }
    }

    /** Ratis moves the folder aside before it puts a received one there, and a crash may come between the two. */
    private void takeBackReplaced() throws IOException {
        try (DirectoryStream<Path> replaced =
                Files.newDirectoryStream(requireNonNull(folder.getParent()), folder.getFileName() + ".tmp*")) {
            for (Path aside : replaced) {
                FileUtils.deleteFully(folder);
                Files.move(aside, folder);
            }
        }
    }

    private List<Long> indexes() throws IOException {
        try (Stream<Path> snapshots = Files.list(Files.createDirectories(folder))) {
            return snapshots
                    .map(path -> folder.relativize(path).toString())
                    .filter(name -> name.matches("[0-9]+"))
                    .map(Long::valueOf)
                    .toList();
        }
    }
}
