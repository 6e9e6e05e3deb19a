package io.dragoman.store.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.dragoman.api.store.Store;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What every {@link Store} must do. */
abstract class StoreContract {
    static final String NAME = "0000000001.journal";

    Store store;

    abstract Store newStore() throws Exception;

    @BeforeEach
    void openStore() throws Exception {
        store = newStore();
    }

    @AfterEach
    void closeStore() throws IOException {
        store.close();
    }

    @Test
    void listsWhatWasCreatedAndNotDeleted() throws IOException {
        String longest = "a-B.9".repeat(13).substring(1);
        assertThat(store.list()).isEmpty();
        for (String name : List.of("first", "second", longest)) {
            store.create(name, bytes("header")).close();
        }
        store.delete("first");
        store.delete("never-there");

        assertThat(store.list()).containsExactlyInAnyOrder("second", longest);
        assertThatThrownBy(() -> store.open("first")).isInstanceOf(NoSuchFileException.class);
        assertThat(store.describe("second")).contains("second");
        assertThat(store.freeBytes()).isPositive();
    }

    @Test
    void creatingReplacesAFile() throws IOException {
        write(NAME, "old", " and much longer");
        write(NAME, "new", "!");

        assertThat(text(store, NAME)).isEqualTo("new!");
    }

    @Test
    void aReaderSeesEachSyncOfAGrowingFile() throws IOException {
        try (Store.Writer writer = store.create(NAME, bytes("0"));
                Store.Reader reader = store.open(NAME)) {
            for (int size = 1; size < 5; size++) {
                writer.write(bytes(Integer.toString(size)), size);
                writer.sync();
                assertThat(reader.size()).isGreaterThan(size);
                assertThat(read(reader, 0, size + 1)).asString(UTF_8).isEqualTo("01234".substring(0, size + 1));
            }
        }
    }

    @Test
    void anyRangeReadsBackAndAReadStopsAtTheEnd() throws IOException {
        Random random = new Random(1);
        byte[] content = new byte[9_500_000];
        random.nextBytes(content);
        try (Store.Writer writer = store.create("large", ByteBuffer.wrap(content, 0, 10))) {
            int offset = 10;
            for (int length : new int[] {1, 65_536, 7, 65_537, 300_000, content.length - 431_091}) {
                ByteBuffer part = ByteBuffer.wrap(content, offset, length);
                writer.write(part, offset);
                assertThat(part.remaining()).isZero();
                writer.sync();
                offset += length;
            }
        }
        try (Store.Reader reader = store.open("large")) {
            assertThat(Arrays.mismatch(read(reader, 0, content.length + 9), content))
                    .isEqualTo(-1);
            assertThat(read(reader, content.length, 9)).isEmpty();
            for (int i = 0; i < 50; i++) {
                int start = random.nextInt(500_000);
                int end = start + random.nextInt(1 << random.nextInt(18));
                assertThat(read(reader, start, end - start)).isEqualTo(Arrays.copyOfRange(content, start, end));
            }
        }
        store.delete("large");
        assertThat(store.list()).isEmpty();
    }

    @Test
    void aBufferIsOnlyBorrowed() throws IOException {
        ByteBuffer reused = ByteBuffer.allocateDirect(1);
        try (Store.Writer writer = store.create(NAME, bytes("a"))) {
            writer.write(reused.clear().put((byte) 'b').flip(), 1);
            writer.write(reused.clear().put((byte) 'c').flip(), 2);
            reused.clear().put((byte) '?');
            writer.sync();
        }
        assertThat(text(store, NAME)).isEqualTo("abc");
    }

    @Test
    void writesMayBeRepeatedFromTheLastSyncAndCutDifferently() throws IOException {
        String tail = "x".repeat(5 << 20) + "y";
        try (Store.Writer writer = store.create(NAME, bytes("a"))) {
            writer.write(bytes("b"), 1);
            writer.sync();
            writer.write(bytes("c"), 2);
            writer.write(bytes(tail), 3);
            writer.write(bytes("c" + tail + "z"), 2);
            writer.sync();
        }
        assertThat(text(store, NAME).equals("abc" + tail + "z")).isTrue();
    }

    @Test
    void threadsWorkOnTheirOwnFilesAtOnce() throws Exception {
        List<FutureTask<Void>> tasks = new ArrayList<>();
        for (String name : List.of("a", "b", "c", "d", "e")) {
            tasks.add(new FutureTask<>(() -> {
                for (int round = 0; round < 5; round++) {
                    write(name, name, "-" + round);
                    assertThat(text(store, name)).isEqualTo(name + "-" + round);
                    store.delete(name);
                }
                return null;
            }));
        }
        tasks.forEach(task -> new Thread(task).start());
        for (FutureTask<Void> task : tasks) {
            task.get();
        }
    }

    void write(String name, String header, String rest) throws IOException {
        try (Store.Writer writer = store.create(name, bytes(header))) {
            writer.write(bytes(rest), header.length());
            writer.sync();
        }
    }

    static ByteBuffer bytes(String text) {
        return ByteBuffer.wrap(text.getBytes(UTF_8));
    }

    static String text(Store store, String name) throws IOException {
        try (Store.Reader reader = store.open(name)) {
            return new String(read(reader, 0, (int) reader.size()), UTF_8);
        }
    }

    private static byte[] read(Store.Reader reader, long offset, int length) throws IOException {
        ByteBuffer into = ByteBuffer.allocate(length + 3).position(3);
        reader.read(into, offset);
        return Arrays.copyOfRange(into.array(), 3, into.position());
    }
}
