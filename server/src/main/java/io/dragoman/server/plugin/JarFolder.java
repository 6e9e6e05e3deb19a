package io.dragoman.server.plugin;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The jars of the plugins folder. It is polled, because a mounted volume may send no events. One thread at a time may use
 * it.
 *
 * <p>Changes are taken up together, once the folder has stood still between two looks. So deleting a jar and copying its
 * successor is one upgrade, and a jar that is being written is not read.
 */
final class JarFolder implements AutoCloseable {
    /** After so many looks, a file that keeps changing no longer holds up the others. */
    static final int MAX_RESTLESS_LOOKS = 8;

    private record Stamp(
            long bytes, FileTime modified, @Nullable Object identity, boolean readable) {}

    private final Path folder;
    private final PrivateCopies copies;
    private final SortedMap<Path, Jar> jars = new TreeMap<>();
    private final Map<Path, Stamp> takenUp = new HashMap<>();
    private Map<Path, Stamp> lastSeen = Map.of();
    private int restlessLooks;

    /** Throws with a message for the user, if no copies can be made. */
    JarFolder(Path folder) throws IOException {
        this.folder = folder;
        Path temporary = Path.of(System.getProperty("java.io.tmpdir"));
        try {
            copies = PrivateCopies.createIn(temporary);
        } catch (IOException unwritable) {
            throw new IOException(
                    "cannot write to " + temporary
                            + ", where plugins are copied. Set java.io.tmpdir to another folder.",
                    unwritable);
        }
    }

    /** Those that have been taken up, in the order of their names. */
    List<Jar> jars() {
        return List.copyOf(jars.values());
    }

    /** Takes up every file as it is now. */
    void readNow() throws IOException {
        lastSeen = list();
        takeUpSameAs(lastSeen);
    }

    /** Takes up the changes that have come to rest, and says whether there were any. */
    boolean look() throws IOException {
        Map<Path, Stamp> earlier = lastSeen;
        lastSeen = list();
        restlessLooks = lastSeen.equals(earlier) ? 0 : Math.min(restlessLooks + 1, MAX_RESTLESS_LOOKS);
        return (restlessLooks == 0 || restlessLooks == MAX_RESTLESS_LOOKS) && takeUpSameAs(earlier);
    }

    /** Deletes the copies of files that have changed or gone, except those of these jars. */
    void discardCopiesBut(Collection<Jar> inUse) {
        copies.keepOnly(Stream.concat(jars.values().stream(), inUse.stream())
                .map(Jar::copy)
                .filter(Objects::nonNull)
                .toList());
    }

    @Override
    public void close() {
        copies.close();
    }

    private boolean takeUpSameAs(Map<Path, Stamp> earlier) {
        Set<Path> changed = new HashSet<>(takenUp.keySet());
        changed.addAll(lastSeen.keySet());
        changed.removeIf(file -> Objects.equals(lastSeen.get(file), takenUp.get(file))
                || !Objects.equals(lastSeen.get(file), earlier.get(file)));
        for (Path file : changed) {
            Stamp stamp = lastSeen.get(file);
            if (stamp == null) {
                takenUp.remove(file);
                jars.remove(file);
            } else {
                takenUp.put(file, stamp);
                jars.put(file, Jar.read(file, copies));
            }
        }
        return !changed.isEmpty();
    }

    private Map<Path, Stamp> list() throws IOException {
        if (!Files.isDirectory(folder)) {
            throw new IOException("there is no plugins folder at " + folder);
        }
        Map<Path, Stamp> stamps = new HashMap<>();
        try (Stream<Path> files = Files.list(folder)) {
            files.filter(JarFolder::isJar).forEach(file -> stamps.put(file, stampOf(file)));
        } catch (IOException | UncheckedIOException unlisted) {
            throw new IOException("cannot read the plugins folder " + folder, unlisted);
        }
        return stamps;
    }

    // Hidden files are the leavings of editors, copying tools and macOS.
    private static boolean isJar(Path file) {
        String name = file.getFileName().toString();
        return name.endsWith(".jar") && !name.startsWith(".");
    }

    private static Stamp stampOf(Path file) {
        try {
            BasicFileAttributes found = Files.readAttributes(file, BasicFileAttributes.class);
            return new Stamp(found.size(), found.lastModifiedTime(), found.fileKey(), Files.isReadable(file));
        } catch (IOException goneOrDangling) {
            return new Stamp(0, FileTime.fromMillis(0), null, false);
        }
    }
}
