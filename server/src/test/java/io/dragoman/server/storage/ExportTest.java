package io.dragoman.server.storage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.Assurance;
import io.dragoman.api.message.Body;
import io.dragoman.api.message.Bytes;
import io.dragoman.api.message.Identifier;
import io.dragoman.api.message.Message;
import io.dragoman.api.message.Original;
import io.dragoman.api.message.Property;
import io.dragoman.kernel.backlog.StoredEntry;
import io.dragoman.kernel.codec.ByteWriter;
import io.dragoman.kernel.codec.MessageCodec;
import io.dragoman.kernel.journal.ItemKind;
import io.dragoman.kernel.journal.Progress;
import io.dragoman.kernel.upkeep.Contents;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigInteger;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class ExportTest {
    private static final Bytes ORIGINAL = Bytes.utf8("..head:text").slice(2, 9);
    private static final List<Object> EVERY_VALUE = Arrays.asList(
            null,
            true,
            (byte) -1,
            (short) 2,
            3,
            Long.MIN_VALUE,
            BigInteger.TWO.pow(63),
            Float.NaN,
            -0.0,
            "a \"line\"\n\0 \uD83D\uDE00",
            Bytes.wrap(new byte[] {-1, 0}),
            new UUID(1, 2),
            Instant.ofEpochSecond(-5, 6),
            Map.of("bytes", List.of(), "\uD83D\uDE00", Map.of()));

    @Test
    void allThatAStoreKeepsComesBackTheSame() throws IOException {
        Recording written = new Recording();
        fill(written);

        assertThat(read(export())).isEqualTo(written.records).hasSize(7);
    }

    @Test
    void anExportThatIsCutAnywhereIsRefused() throws IOException {
        byte[] whole = export();
        for (int length = 0; length < whole.length; length++) {
            byte[] cut = Arrays.copyOf(whole, length);
            assertThatThrownBy(() -> read(cut)).isInstanceOf(ExportReader.BadExport.class);
        }
    }

    @Test
    void anExportWithAnyByteChangedIsRefused() throws IOException {
        byte[] whole = export();
        for (int offset = 0; offset < whole.length; offset++) {
            byte[] edited = whole.clone();
            edited[offset] ^= 1;
            assertThatThrownBy(() -> read(edited)).as("at %d", offset).isInstanceOf(ExportReader.BadExport.class);
        }
    }

    @Test
    void eachRefusalNamesItsCause() throws IOException {
        String whole = new String(export(), UTF_8);
        Map.of(
                        whole.replace("\"version\":1", "\"version\":2"),
                        "it is of version 2",
                        whole.replace("\"orders\"", "\"others\""),
                        "edited or damaged",
                        whole.replace("\"of\":1", "\"of\":\"1\""),
                        "line 3: \"of\" must be a whole number",
                        whole + whole,
                        "more follows its checksum",
                        "PK\3\4\n",
                        "does not start as an export does")
                .forEach((text, cause) ->
                        assertThatThrownBy(() -> read(text.getBytes(UTF_8))).hasMessageContaining(cause));
    }

    private static void fill(Contents contents) throws IOException {
        contents.item(
                1, ItemKind.QUEUE, Bytes.wrap(new ByteWriter().putText("orders").toArray()));
        Message full = Message.to(Address.topic("a.b"))
                .assurance(Assurance.EXACTLY_ONCE)
                .priority(0)
                .retain(true)
                .amended(true)
                .expiresAt(1)
                .notBefore(2)
                .createdAt(3)
                .id(new Identifier(new UUID(3, 4)))
                .correlation(new Identifier("c"))
                .replyTo(Address.queue("replies"))
                .contentType("text/plain")
                .subject("")
                .group("g")
                .properties(List.of(Property.typed("p", null), Property.untyped("p", "1"), Property.typed("q", false)))
                .original(new Original("some", ORIGINAL))
                .body(Body.text(ORIGINAL.slice(5, 4)))
                .build();
        contents.entry(new StoredEntry(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, -11, 12, 13), full);
        for (Body body : List.of(
                Body.EMPTY,
                Body.text(""),
                Body.bytes(ORIGINAL),
                Body.list(EVERY_VALUE),
                Body.map(Map.of("all", EVERY_VALUE)))) {
            contents.entry(
                    new StoredEntry(1, 3, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0),
                    Message.to(Address.queue("orders")).body(body).build());
        }
    }

    private static byte[] export() throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ExportWriter writer = new ExportWriter(out);
        fill(writer);
        writer.finish();
        return out.toByteArray();
    }

    private static List<Object> read(byte[] export) throws IOException {
        Recording recording = new Recording();
        new ExportReader(new ByteArrayInputStream(export), 0, Progress.IGNORED).readInto(recording);
        return recording.records;
    }

    /** Messages are compared as the store would write them. */
    private static final class Recording implements Contents {
        final List<Object> records = new ArrayList<>();

        @Override
        public void item(long number, ItemKind kind, Bytes fields) {
            records.add(List.of(number, kind, fields));
        }

        @Override
        public void entry(StoredEntry entry, Message message) {
            ByteWriter stored = new ByteWriter();
            MessageCodec.write(stored, List.of(message));
            records.add(List.of(entry, Bytes.wrap(stored.toArray())));
        }
    }
}
