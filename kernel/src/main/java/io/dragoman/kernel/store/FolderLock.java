package io.dragoman.kernel.store;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * One broker's hold on a folder. The system's lock ends with the process, but can also be lost while it lives: someone
 * deletes the file, or a file server gives up on this machine. So the holder writes a token into the file, and checks
 * file and token at every change.
 */
public final class FolderLock implements Closeable {
    // Closing any descriptor of a file drops the whole process's lock on it, so a second one must never be opened.
    private static final Set<Path> HELD_BY_THIS_PROCESS = ConcurrentHashMap.newKeySet();

    private final Path file;
    private final FileChannel channel;
    private final @Nullable Object identity;
    private final long token = ThreadLocalRandom.current().nextLong();
    private volatile boolean lost;

    private FolderLock(Path file, FileChannel channel) throws IOException {
        this.file = file;
        this.channel = channel;
        identity = identityOf(file);
        channel.write(ByteBuffer.allocate(Long.BYTES).putLong(0, token), 0);
    }

    /** Returns null while another holds it. The path has no links in it. */
    public static @Nullable FolderLock tryAcquire(Path file) throws IOException {
        if (!HELD_BY_THIS_PROCESS.add(file)) {
            return null;
        }
        FileChannel channel = null;
        FolderLock lock = null;
        try {
            channel = FileChannel.open(file, CREATE, READ, WRITE);
            lock = channel.tryLock() == null ? null : new FolderLock(file, channel);
            return lock;
        } finally {
            if (lock == null) {
                release(file, channel);
            }
        }
    }

    /** Throws once the lock is lost, and from then on. */
    void require() throws IOException {
        if (lost || !isHeld()) {
            lost = true;
            throw new IOException("this broker has lost its lock on " + file + ", so another may have taken over");
        }
    }

    @Override
    public void close() throws IOException {
        if (channel.isOpen()) {
            release(file, channel);
        }
    }

    private boolean isHeld() throws IOException {
        ByteBuffer found = ByteBuffer.allocate(Long.BYTES);
        channel.read(found, 0);
        return found.getLong(0) == token && Objects.equals(identity, identityOf(file));
    }

    private static @Nullable Object identityOf(Path file) throws IOException {
        try {
            return Files.readAttributes(file, BasicFileAttributes.class).fileKey();
        } catch (NoSuchFileException deleted) {
            return new Object();
        }
    }

    private static void release(Path file, @Nullable FileChannel channel) throws IOException {
        try {
            if (channel != null) {
                channel.close();
            }
        } finally {
            HELD_BY_THIS_PROCESS.remove(file);
        }
    }
}
