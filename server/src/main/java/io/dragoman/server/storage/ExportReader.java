package io.dragoman.server.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import io.dragoman.kernel.backlog.StoredEntry;
import io.dragoman.kernel.journal.ItemKind;
import io.dragoman.kernel.journal.Progress;
import io.dragoman.kernel.upkeep.Contents;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.security.MessageDigest;
import java.time.DateTimeException;
import java.util.Arrays;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** Reads the {@link ExportFormat} once, a line at a time. One thread uses it, and it borrows the stream. */
public final class ExportReader {
    /** The input is not a whole, unaltered export. The message says where and why. */
    public static final class BadExport extends IOException {
        private static final long serialVersionUID = 1;

        BadExport(String message) {
            super(message);
        }
    }

    private static final byte[] LAST_LINE_START = ("{\"" + ExportFormat.CHECKSUM + "\"").getBytes(UTF_8);
    private static final int MAX_FIRST_LINE_BYTES = 1 << 10;
    // The buffer doubles as it grows, and parsing makes more copies.
    private static final long MAX_LINE_BYTES = Math.min(Runtime.getRuntime().maxMemory() / 6, Integer.MAX_VALUE - 8);

    private final InputStream in;
    private final long sizeBytes;
    private final Progress progress;
    private final MessageDigest digest = ExportFormat.newDigest();
    private final byte[] buffer = new byte[1 << 16];
    private int position;
    private int limit;
    private long readBytes;
    private long lineNumber;
    private long items;
    private long entries;

    /** @param sizeBytes for the progress, or 0 if it is not known */
    public ExportReader(InputStream in, long sizeBytes, Progress progress) {
        this.in = in;
        this.sizeBytes = sizeBytes;
        this.progress = progress;
    }

    /** Checks only the version and the checksum, which is quick. */
    public void check() throws IOException {
        readAll(null);
    }

    /** The checksum comes last, so the contents must not count as whole until this returns. */
    public ExportFormat.Totals readInto(Contents contents) throws IOException {
        readAll(contents);
        return new ExportFormat.Totals(items, entries);
    }

    private void readAll(@Nullable Contents contents) throws IOException {
        try {
            readFirstLine();
            byte[] line = nextLine(MAX_LINE_BYTES);
            for (; !isLast(line); line = nextLine(MAX_LINE_BYTES)) {
                digest.update(line);
                if (contents != null) {
                    deliver(Fields.parse(line), contents);
                }
            }
            if (!Fields.parse(line)
                    .text(ExportFormat.CHECKSUM)
                    .equals(HexFormat.of().formatHex(digest.digest()))) {
                throw new BadExport("its checksum is wrong, so it was edited or damaged");
            }
            if (position < limit || in.read() >= 0) {
                throw new BadExport("more follows its checksum, which is on line " + lineNumber);
            }
        } catch (JsonProcessingException notJson) {
            throw new BadExport("line " + lineNumber + " is not JSON: " + notJson.getOriginalMessage());
        } catch (IllegalArgumentException | ArithmeticException | DateTimeException nonsense) {
            throw new BadExport("line " + lineNumber + ": " + nonsense.getMessage());
        }
    }

    private void readFirstLine() throws IOException {
        long version;
        try {
            byte[] line = nextLine(MAX_FIRST_LINE_BYTES);
            digest.update(line);
            Fields first = Fields.parse(line);
            version = first.text("format").equals(ExportFormat.NAME) ? first.number("version") : 0;
        } catch (BadExport | JsonProcessingException | IllegalArgumentException somethingElse) {
            version = 0;
        }
        if (version <= 0) {
            throw new BadExport("it does not start as an export does. If it is compressed, unpack it first");
        }
        if (version != ExportFormat.VERSION) {
            throw new BadExport(
                    "it is of version " + version + ", and this Dragoman reads only " + ExportFormat.VERSION);
        }
    }

    private void deliver(Fields line, Contents contents) throws IOException {
        if (line.has("item")) {
            contents.item(line.number("item"), line.choice("kind", ItemKind.values()), line.bytes("fields"));
            items++;
            return;
        }
        StoredEntry entry = new StoredEntry(
                line.number("of"),
                line.number("entry"),
                Math.toIntExact(line.number("lane")),
                Math.toIntExact(line.number("flags")),
                Math.toIntExact(line.number("failures")),
                line.number("expires_at"),
                line.number("not_before"),
                line.number("holder"),
                Math.toIntExact(line.number("ticket")),
                line.number("send_order"),
                line.number("label"),
                line.number("notice"),
                line.number("shared_body"));
        contents.entry(entry, MessageJson.read(line.object("message")));
        entries++;
    }

    private static boolean isLast(byte[] line) {
        int length = LAST_LINE_START.length;
        return line.length > length && Arrays.equals(line, 0, length, LAST_LINE_START, 0, length);
    }

    /** With its line feed. */
    private byte[] nextLine(long maxBytes) throws IOException {
        lineNumber++;
        ByteArrayOutputStream line = new ByteArrayOutputStream();
        boolean ended = false;
        while (!ended) {
            if (position == limit) {
                refill();
            }
            int start = position;
            while (position < limit && !ended) {
                ended = buffer[position++] == '\n';
            }
            if ((long) line.size() + position - start > maxBytes) {
                throw new BadExport("line " + lineNumber + " is too long for this heap. Raise -Xmx in JAVA_OPTS");
            }
            line.write(buffer, start, position - start);
        }
        return line.toByteArray();
    }

    private void refill() throws IOException {
        position = 0;
        limit = in.read(buffer);
        if (limit < 0) {
            throw new BadExport("it is cut off at line " + lineNumber + ", before its checksum");
        }
        readBytes += limit;
        progress.reached(readBytes, sizeBytes);
    }
}
