package io.dragoman.stomp;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.dragoman.api.message.Bytes;
import io.dragoman.api.protocol.ProtocolLimits;
import io.netty.buffer.ByteBuf;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Gathers the lines of a frame up to the blank one, however they are cut, and makes a {@link Frame} of them.
 *
 * <p>A colon after a line's first is part of the value in every version. The later specifications forbid that, but
 * clients send it and other brokers take it.
 *
 * <p>Threading: confined to the connection's thread. Buffers: it copies what it reads, and unescapes in its copy.
 */
final class HeadParser {
    private static final int STEP_BYTES = 128;
    private static final int KEPT_BYTES = 4096;
    private static final int USUAL_LINES = 8;

    private final Frame frame;
    private final ProtocolLimits limits;
    private byte[] head = new byte[STEP_BYTES];
    private int length;
    private int[] lineFeeds = new int[USUAL_LINES];
    private int lines;
    private @Nullable Command command;
    private boolean hasBackslash;
    private boolean hasNonAscii;

    HeadParser(Frame frame, ProtocolLimits limits) {
        this.frame = frame;
        this.limits = limits;
    }

    int footprint() {
        return head.length;
    }

    boolean hasBegun() {
        return length > 0;
    }

    /** Consumes input as far as the end of the head. If that is reached, it fills the frame and returns true. */
    boolean read(ByteBuf input, Version version) {
        while (input.isReadable()) {
            int from = length;
            int step = Math.min(Math.min(input.readableBytes(), STEP_BYTES), limits.headerBytes() - from);
            if (step == 0) {
                throw new Fault(
                        "a frame's headers take at most " + limits.headerBytes() + " bytes (limits.max_header_size)");
            }
            if (from + step > head.length) {
                head = Arrays.copyOf(head, 2 * head.length);
            }
            input.getBytes(input.readerIndex(), head, from, step);
            Command complete = scan(from + step);
            input.skipBytes(length - from);
            if (complete != null) {
                split(complete, version);
                return true;
            }
        }
        return false;
    }

    /** Makes ready for the next frame. */
    void reset() {
        frame.clear();
        if (head.length > KEPT_BYTES) {
            head = new byte[STEP_BYTES];
        }
        length = 0;
        lines = 0;
        command = null;
        hasBackslash = false;
        hasNonAscii = false;
    }

    /** Moves {@link #length} on, at most to the end, and returns the command if it stopped after the blank line. */
    private @Nullable Command scan(int end) {
        byte[] bytes = head;
        for (int at = length; at < end; at++) {
            byte next = bytes[at];
            if (next > '\n' && next != '\\') {
                continue;
            }
            if (next == '\n' && endLine(at)) {
                length = at + 1;
                return command;
            }
            if (next == 0) {
                throw new Fault("a frame ended before the blank line after its headers");
            }
            hasBackslash |= next == '\\';
            hasNonAscii |= next < 0;
        }
        length = end;
        return null;
    }

    /** Notes a line, or returns true if it is the blank one. */
    private boolean endLine(int lineFeed) {
        if (lines == 0) {
            int end = withoutReturn(0, lineFeed);
            command = Command.ALL.find(head, 0, end);
            if (command == null) {
                throw new Fault("unknown command " + quoted(0, end));
            }
        } else if (withoutReturn(lineFeeds[lines - 1] + 1, lineFeed) == lineFeeds[lines - 1] + 1) {
            return true;
        } else if (lines > limits.headers()) {
            throw new Fault("a frame has at most " + limits.headers() + " headers (limits.max_headers)");
        }
        if (lines == lineFeeds.length) {
            lineFeeds = Arrays.copyOf(lineFeeds, 2 * lines);
        }
        lineFeeds[lines++] = lineFeed;
        return false;
    }

    private void split(Command complete, Version version) {
        if (hasNonAscii && !Bytes.wrap(head, 0, length).isUtf8()) {
            throw new Fault("a frame's headers must be UTF-8");
        }
        frame.start(complete, head);
        boolean escaped = hasBackslash && version != Version.V1_0 && complete != Command.CONNECT;
        // Before 1.2 a carriage return is data, unless the command shows that this client ends its lines with one.
        boolean endsInReturn = version == Version.V1_2 || head[lineFeeds[0] - 1] == '\r';
        for (int line = 1; line < lines; line++) {
            int start = lineFeeds[line - 1] + 1;
            int end = endsInReturn ? withoutReturn(start, lineFeeds[line]) : lineFeeds[line];
            int colon = start;
            while (colon < end && head[colon] != ':') {
                colon++;
            }
            if (colon == start || colon == end) {
                // The cause is logged, and a line of a login may be its password.
                String which = complete.connects() ? Integer.toString(line) : quoted(start, end);
                throw new Fault("the header line " + which + " is not name:value");
            }
            if (escaped) {
                frame.add(start, unescape(start, colon, version), colon + 1, unescape(colon + 1, end, version));
            } else if (version == Version.V1_0) {
                addTrimmed(start, colon, end);
            } else {
                frame.add(start, colon, colon + 1, end);
            }
        }
    }

    private void addTrimmed(int start, int colon, int end) {
        int valueStart = colon + 1;
        int valueEnd = end;
        while (valueStart < valueEnd && head[valueStart] == ' ') {
            valueStart++;
        }
        while (valueStart < valueEnd && head[valueEnd - 1] == ' ') {
            valueEnd--;
        }
        frame.add(start, colon, valueStart, valueEnd);
    }

    /** Returns the range's new end. */
    private int unescape(int start, int end, Version version) {
        int to = start;
        int from = start;
        while (from < end) {
            byte next = head[from++];
            if (next == '\\') {
                next = from < end ? meaningOfEscape(head[from], version) : 0;
                if (next == 0) {
                    throw new Fault("the escape " + quoted(from - 1, Math.min(from + 1, end))
                            + " is undefined in STOMP " + version.number() + "; a backslash is written twice");
                }
                from++;
            }
            head[to++] = next;
        }
        return to;
    }

    /** Zero if it has none. */
    private static byte meaningOfEscape(byte letter, Version version) {
        return switch (letter) {
            case 'n' -> '\n';
            case 'c' -> ':';
            case '\\' -> '\\';
            case 'r' -> version == Version.V1_2 ? (byte) '\r' : 0;
            default -> 0;
        };
    }

    private int withoutReturn(int start, int lineFeed) {
        return lineFeed > start && head[lineFeed - 1] == '\r' ? lineFeed - 1 : lineFeed;
    }

    private String quoted(int start, int end) {
        return Fault.quoted(new String(head, start, end - start, UTF_8));
    }
}
