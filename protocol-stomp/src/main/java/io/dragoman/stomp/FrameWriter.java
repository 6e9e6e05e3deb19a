package io.dragoman.stomp;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.dragoman.api.message.Bytes;
import io.dragoman.api.protocol.Connection;
import io.dragoman.api.protocol.Uncarriable;
import io.netty.buffer.ByteBuf;
import java.util.Arrays;

/**
 * Writes one connection's frames. Nothing reaches the output before {@link #finish}, so a frame may be given up.
 *
 * <p>STOMP 1.0 has no escapes, but a line end in a header, or a colon in its name, would make other headers of it. Those
 * alone are written as in 1.2, which such a client then shows as they are.
 *
 * <p>Threading: confined to the connection's thread.
 */
final class FrameWriter {
    static final Bytes CONNECTED = Bytes.utf8("CONNECTED");
    static final Bytes MESSAGE = Bytes.utf8("MESSAGE");
    static final Bytes RECEIPT = Bytes.utf8("RECEIPT");
    static final Bytes ERROR = Bytes.utf8("ERROR");

    private static final int USUAL_BYTES = 256;
    private static final int KEPT_BYTES = 4096;
    private static final int MAX_DIGITS = 19;

    private final Connection connection;
    private Version version = Version.V1_0;
    private byte[] head = new byte[USUAL_BYTES];
    private int length;
    private long written;

    FrameWriter(Connection connection) {
        this.connection = connection;
    }

    /** Applies to later frames. Until then nothing is escaped that need not be, as CONNECTED requires. */
    void escapeFor(Version agreed) {
        version = agreed;
    }

    /** Starts a frame with a command, or with what {@link #soFar} gave. */
    FrameWriter start(Bytes opening) {
        length = 0;
        written = 0;
        append(opening);
        return this;
    }

    /** A copy of the frame's command and headers, for others that start alike. */
    Bytes soFar() {
        return Bytes.wrap(Arrays.copyOf(head, length));
    }

    /** Whether the frame has been given this known header since its start. */
    boolean has(Header header) {
        return (written & header.bit()) != 0;
    }

    FrameWriter header(Header header, String value) {
        startLine(header);
        appendEscaped(value, false);
        return this;
    }

    /** The number must not be negative. */
    FrameWriter header(Header header, long number) {
        startLine(header);
        return endValueWith(number);
    }

    /** Adds a number that is not negative to the value of the last header. */
    FrameWriter endValueWith(long number) {
        makeRoom(MAX_DIGITS);
        byte[] bytes = head;
        int end = length + MAX_DIGITS;
        int first = end;
        long rest = number;
        // Each division waits for the last, and a message number has 19 digits, so one division serves three.
        for (; rest >= 1000; rest /= 1000) {
            int three = (int) (rest % 1000);
            bytes[--first] = (byte) ('0' + three % 10);
            bytes[--first] = (byte) ('0' + three / 10 % 10);
            bytes[--first] = (byte) ('0' + three / 100);
        }
        do {
            bytes[--first] = (byte) ('0' + rest % 10);
            rest /= 10;
        } while (rest > 0);
        System.arraycopy(bytes, first, bytes, length, end - first);
        length += end - first;
        return this;
    }

    void header(String name, String value) {
        if (name.isEmpty()) {
            throw new Uncarriable("STOMP cannot carry a property without a name");
        }
        append('\n');
        appendEscaped(name, true);
        append(':');
        appendEscaped(value, false);
    }

    void finish() {
        finish(Bytes.EMPTY, true);
    }

    void finish(Bytes body, boolean text) {
        append('\n');
        append('\n');
        ByteBuf output = connection.output(length + body.length() + 1).writeBytes(head, 0, length);
        if (body.length() > 0) {
            output.writeBytes(body.array(), body.offset(), body.length());
        }
        output.writeByte(0);
        connection.framing().endFrame(text);
        if (head.length > KEPT_BYTES) {
            head = new byte[USUAL_BYTES];
        }
    }

    void heartBeat() {
        connection.output(1).writeByte('\n');
        connection.framing().endFrame(true);
    }

    private void startLine(Header header) {
        written |= header.bit();
        append(header.lineStart());
    }

    private void appendEscaped(String text, boolean isName) {
        byte[] utf8 = text.getBytes(UTF_8);
        makeRoom(2 * utf8.length);
        byte[] bytes = head;
        int at = length;
        for (byte next : utf8) {
            char letter = (next & 0xFF) > '\r' && next != ':' && next != '\\' ? 0 : escapeOf(next, isName);
            if (letter == 0) {
                bytes[at++] = next;
            } else {
                bytes[at++] = '\\';
                bytes[at++] = (byte) letter;
            }
        }
        length = at;
    }

    /** The letter that follows the backslash; zero for a byte that stands for itself. */
    private char escapeOf(byte value, boolean inName) {
        return switch (value) {
            case 0 -> throw new Uncarriable("STOMP cannot carry a NUL in a header");
            case '\n' -> 'n';
            case '\r' -> version == Version.V1_1 ? 0 : 'r';
            case ':' -> version == Version.V1_0 && !inName ? 0 : 'c';
            case '\\' -> version == Version.V1_0 ? 0 : '\\';
            default -> 0;
        };
    }

    private void append(Bytes bytes) {
        makeRoom(bytes.length());
        System.arraycopy(bytes.array(), bytes.offset(), head, length, bytes.length());
        length += bytes.length();
    }

    private void append(char ascii) {
        makeRoom(1);
        head[length++] = (byte) ascii;
    }

    private void makeRoom(int bytes) {
        if (length + bytes > head.length) {
            head = Arrays.copyOf(head, Math.max(length + bytes, 2 * head.length));
        }
    }
}
