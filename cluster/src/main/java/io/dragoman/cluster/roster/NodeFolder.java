package io.dragoman.cluster.roster;

import io.dragoman.cluster.net.Hello;
import io.dragoman.cluster.wire.Stored;
import io.dragoman.kernel.store.FolderLock;
import io.dragoman.kernel.store.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A node's data folder. Its file {@code cluster/node} says whose it is, and its format is that of all under {@code cluster}. */
public final class NodeFolder implements AutoCloseable {
    private static final int FORMAT = 1;

    private final Path data;
    private Card card;
    private @Nullable FolderLock lock;

    /** The roster is the latest that the node has heard; null until it is a member. */
    record Card(String node, String folder, @Nullable Roster roster) {}

    private NodeFolder(Path data, Card card) {
        this.data = data;
        this.card = card;
    }

    /** Changes nothing. It throws if the folder is another node's, a single broker's, or of another shape. */
    public static NodeFolder read(Path data, String node, Shape shape) throws IOException {
        Path file = cardIn(data);
        if (!Files.exists(file)) {
            requireUnused(data);
            return new NodeFolder(
                    data, new Card(node, UUID.randomUUID().toString().substring(0, 13), null));
        }
        Card card = Stored.read(file, FORMAT, Card.class);
        if (!card.node.equals(node)) {
            throw new IOException(data + " is the data folder of the node " + card.node
                    + ", but the configuration has node = " + node + ". Nothing was changed");
        }
        String disagreement = card.roster == null
                ? null
                : new Hello("the data folder " + data, "", card.roster.shape().settings())
                        .disagreement(new Hello("the configuration", "", shape.settings()));
        if (disagreement != null) {
            throw new IOException(disagreement + ". That is fixed when a cluster is founded. Nothing was changed");
        }
        return new NodeFolder(data, card);
    }

    /** Takes the folder, and makes it this node's if it is new. */
    public void acquire() throws IOException {
        Folders.createDurably(data.toAbsolutePath().resolve("cluster"));
        lock = FolderLock.tryAcquire(data.toRealPath().resolve("lock"));
        if (lock == null) {
            throw new IOException("another broker is using " + data);
        }
        if (!Files.exists(cardIn(data))) {
            Stored.write(cardIn(data), FORMAT, card);
        }
    }

    /** Where Ratis keeps the groups. */
    public Path groups() {
        return data.toAbsolutePath().resolve("cluster").resolve("groups");
    }

    @Override
    public void close() throws IOException {
        if (lock != null) {
            lock.close();
        }
    }

    Card card() {
        return card;
    }

    void save(Roster roster) throws IOException {
        card = new Card(card.node, card.folder, roster);
        Stored.write(cardIn(data), FORMAT, card);
    }

    private static void requireUnused(Path data) throws IOException {
        if (holdsAnything(data.resolve("journal"))) {
            throw new IOException(
                    data + " holds a single broker's data. Give the node a folder of its own. Nothing was changed");
        }
        if (holdsAnything(data.resolve("cluster").resolve("groups"))) {
            throw new IOException(cardIn(data) + " is missing. To have the node copy its data from the others, empty "
                    + data + ". Nothing was changed");
        }
    }

    private static boolean holdsAnything(Path folder) throws IOException {
        if (!Files.isDirectory(folder)) {
            return false;
        }
        try (Stream<Path> files = Files.list(folder)) {
            return files.findAny().isPresent();
        }
    }

    private static Path cardIn(Path data) {
        return data.resolve("cluster").resolve("node");
    }
}
