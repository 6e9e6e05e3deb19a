package io.dragoman.kernel;

import io.dragoman.kernel.journal.Disk;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;

/** A folder in memory that knows what has been synced, so that a power cut can drop, tear and reorder the rest. */
final class FakeDisk implements Disk {
    private static final int SECTOR_BYTES = 512;

    private Map<String, Content> names = new TreeMap<>();
    private final List<Map<String, Content>> namesSinceSync = new ArrayList<>(List.of(Map.of()));
    private long changesLeft = Long.MAX_VALUE;

    int syncs;
    long bytesWritten;
    long bytesRead;
    boolean syncsFail;
    boolean syncsLie;

    /** After this many more changes, every call throws as if the machine had stopped there. */
    void dieAfter(long changes) {
        changesLeft = changes;
    }

    /** Keeps what was synced, and any sectors of the rest. */
    void cutPower(Random random) {
        names = new TreeMap<>(namesSinceSync.get(random.nextInt(namesSinceSync.size())));
        names.values().forEach(content -> content.cutPower(random));
        namesSinceSync.clear();
        namesSinceSync.add(Map.copyOf(names));
    }

    long totalBytes() {
        return names.values().stream().mapToLong(content -> content.seen.length).sum();
    }

    List<String> segments() {
        return names.keySet().stream().filter(name -> name.endsWith(".journal")).toList();
    }

    /** The file's bytes, to look at or to damage. */
    byte[] bytes(String name) {
        return names.get(name).seen;
    }

    Map<String, Integer> fingerprint() {
        Map<String, Integer> hashes = new TreeMap<>();
        names.forEach((name, content) -> hashes.put(name, Arrays.hashCode(content.seen)));
        return hashes;
    }

    @Override
    public List<String> list() {
        return List.copyOf(names.keySet());
    }

    @Override
    public File open(String name) throws IOException {
        if (!names.containsKey(name)) {
            throw new NoSuchFileException(name);
        }
        return names.get(name);
    }

    @Override
    public File create(String name) throws IOException {
        changeNames(() -> names.put(name, new Content()));
        return names.get(name);
    }

    @Override
    public void rename(String from, String to) throws IOException {
        changeNames(() -> names.put(to, names.remove(from)));
    }

    @Override
    public void delete(String name) throws IOException {
        changeNames(() -> names.remove(name));
    }

    @Override
    public void syncNames() throws IOException {
        change();
        namesSinceSync.subList(0, namesSinceSync.size() - 1).clear();
    }

    @Override
    public String describe(String name) {
        return "journal/" + name;
    }

    @Override
    public void close() {}

    private void changeNames(Runnable change) throws IOException {
        change();
        change.run();
        namesSinceSync.add(Map.copyOf(names));
    }

    private void change() throws IOException {
        if (changesLeft-- <= 0) {
            throw new IOException("the power is off");
        }
    }

    private final class Content implements File {
        byte[] seen = new byte[0];
        byte[] durable = new byte[0];
        int dirtyFrom = Integer.MAX_VALUE;
        int dirtyTo;

        @Override
        public long size() {
            return seen.length;
        }

        @Override
        public void read(ByteBuffer into, long offset) {
            int length = (int) Math.max(0, Math.min(into.remaining(), seen.length - offset));
            into.put(seen, (int) Math.min(offset, seen.length), length);
            bytesRead += length;
        }

        @Override
        public void write(ByteBuffer from, long offset) throws IOException {
            change();
            int end = (int) offset + from.remaining();
            seen = end > seen.length ? Arrays.copyOf(seen, end) : seen;
            dirtyFrom = Math.min(dirtyFrom, (int) offset);
            dirtyTo = Math.max(dirtyTo, end);
            bytesWritten += from.remaining();
            from.get(seen, (int) offset, from.remaining());
        }

        @Override
        public void sync() throws IOException {
            change();
            if (syncsFail) {
                throw new IOException("Input/output error");
            }
            syncs++;
            if (!syncsLie && dirtyFrom < dirtyTo) {
                durable = durable.length == seen.length ? durable : Arrays.copyOf(durable, seen.length);
                System.arraycopy(seen, dirtyFrom, durable, dirtyFrom, dirtyTo - dirtyFrom);
                dirtyFrom = Integer.MAX_VALUE;
                dirtyTo = 0;
            }
        }

        @Override
        public void close() {}

        void cutPower(Random random) {
            byte[] left = Arrays.copyOf(durable, random.nextInt(durable.length, seen.length + 1));
            double share = random.nextDouble();
            for (int sector = 0; sector < left.length; sector += SECTOR_BYTES) {
                if (random.nextDouble() < share) {
                    System.arraycopy(seen, sector, left, sector, Math.min(SECTOR_BYTES, left.length - sector));
                }
            }
            seen = left;
            durable = left.clone();
            dirtyFrom = Integer.MAX_VALUE;
            dirtyTo = 0;
        }
    }
}
