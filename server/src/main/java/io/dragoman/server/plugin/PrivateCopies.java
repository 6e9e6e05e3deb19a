package io.dragoman.server.plugin;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Collection;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A temporary folder for the jars that classes are loaded from, so that the originals may be replaced or deleted.
 *
 * <p>Its process holds a lock on a file in it. The system frees that lock however the process ends, so each start can
 * tell which folders were left by a killed broker, and deletes them.
 */
final class PrivateCopies implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(PrivateCopies.class);
    private static final String PREFIX = "dragoman-plugins-";
    private static final String LOCK = "lock";

    /** Never probed: closing any channel to a file frees all of this process's locks on it. */
    private static final Set<Path> IN_THIS_PROCESS = ConcurrentHashMap.newKeySet();

    private final Path folder;
    private final FileChannel lock;
    private final Set<Path> copies = new HashSet<>();
    private long lastNumber;

    private PrivateCopies(Path folder, FileChannel lock) {
        this.folder = folder;
        this.lock = lock;
    }

    static synchronized PrivateCopies createIn(Path parent) throws IOException {
        Path folder = Files.createTempDirectory(parent, PREFIX);
        IN_THIS_PROCESS.add(folder);
        // Locked before it has its name, or another starting broker could take this folder for an abandoned one.
        Path unnamed = folder.resolve(LOCK + ".new");
        FileChannel lock = FileChannel.open(unnamed, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
        lock.lock();
        Files.move(unnamed, folder.resolve(LOCK));
        try (DirectoryStream<Path> siblings = Files.newDirectoryStream(parent, PREFIX + "*")) {
            siblings.forEach(sibling -> deleteIfAbandoned(sibling, folder));
        } catch (IOException | DirectoryIteratorException unlisted) {
            LOG.debug("Cannot look for abandoned copies in {}: {}", parent, unlisted.toString());
        }
        return new PrivateCopies(folder, lock);
    }

    Path folder() {
        return folder;
    }

    Path copy(Path jar) throws IOException {
        if (!Files.isRegularFile(jar)) {
            throw new IOException("it is not a file");
        }
        // A cleaner of temporary files may have taken the folder of a broker that has run for weeks.
        if (Files.notExists(folder)) {
            Files.move(Files.createTempDirectory(folder.getParent(), PREFIX), folder);
        }
        Path copy = folder.resolve(++lastNumber + "-" + jar.getFileName());
        copies.add(copy);
        return Files.copy(jar, copy);
    }

    void keepOnly(Collection<Path> wanted) {
        copies.removeIf(copy -> !wanted.contains(copy) && discard(copy));
    }

    @Override
    public void close() {
        try (lock) {
            delete(folder);
        } catch (IOException kept) {
            LOG.debug("Cannot delete {}: {}", folder, kept.toString());
        }
        IN_THIS_PROCESS.remove(folder);
    }

    private static boolean discard(Path copy) {
        try {
            Files.deleteIfExists(copy);
            return true;
        } catch (IOException kept) {
            LOG.debug("Cannot delete {}: {}", copy, kept.toString());
            return false;
        }
    }

    private static void deleteIfAbandoned(Path candidate, Path own) {
        try {
            // The parent is shared: a link or another user's folder is not ours to empty.
            if (IN_THIS_PROCESS.contains(candidate)
                    || !Files.isDirectory(candidate, LinkOption.NOFOLLOW_LINKS)
                    || !Files.getOwner(candidate, LinkOption.NOFOLLOW_LINKS).equals(Files.getOwner(own))) {
                return;
            }
            try (FileChannel probe = FileChannel.open(candidate.resolve(LOCK), StandardOpenOption.WRITE)) {
                if (probe.tryLock() != null) {
                    delete(candidate);
                }
            }
        } catch (IOException kept) {
            LOG.debug("Left {} alone: {}", candidate, kept.toString());
        }
    }

    // The lock goes last, so that a later start finishes an interrupted deletion.
    private static void delete(Path folder) throws IOException {
        try (DirectoryStream<Path> jars = Files.newDirectoryStream(folder, "*.jar")) {
            for (Path jar : jars) {
                Files.deleteIfExists(jar);
            }
        }
        Files.deleteIfExists(folder.resolve(LOCK));
        Files.deleteIfExists(folder);
    }
}
