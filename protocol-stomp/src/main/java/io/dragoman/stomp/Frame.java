package io.dragoman.stomp;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.dragoman.api.message.Bytes;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The command and headers of the frame that is being handled. Of a repeated header, the first counts. A value becomes
 * an object only when it is asked for, and one that is not what it should be is a {@link Fault}.
 *
 * <p>Buffers: a connection has one instance, which borrows its reader's array. Nothing may keep it past the frame.
 */
final class Frame {
    private static final int USUAL_HEADERS = 8;
    private static final int MAX_SAFE_DIGITS = 18;

    // Each header takes four offsets.
    private static final int NAME_START = 0;
    private static final int NAME_END = 1;
    private static final int VALUE_START = 2;
    private static final int VALUE_END = 3;
    private static final int OFFSETS = 4;

    private Command command = Command.CONNECT;
    private byte[] head = Bytes.EMPTY.array();
    private @Nullable Header[] known = new Header[USUAL_HEADERS];
    private int[] offsets = new int[USUAL_HEADERS * OFFSETS];
    private int count;
    private long present;

    void start(Command newCommand, byte[] newHead) {
        command = newCommand;
        head = newHead;
    }

    void add(int nameStart, int nameEnd, int valueStart, int valueEnd) {
        if (count == known.length) {
            known = Arrays.copyOf(known, 2 * count);
            offsets = Arrays.copyOf(offsets, 2 * count * OFFSETS);
        }
        Header header = Header.ALL.find(head, nameStart, nameEnd);
        known[count] = header;
        present |= header == null ? 0 : header.bit();
        int at = count++ * OFFSETS;
        offsets[at + NAME_START] = nameStart;
        offsets[at + NAME_END] = nameEnd;
        offsets[at + VALUE_START] = valueStart;
        offsets[at + VALUE_END] = valueEnd;
    }

    /** Forgets the headers, and lets go of the array. */
    void clear() {
        head = Bytes.EMPTY.array();
        count = 0;
        present = 0;
    }

    Command command() {
        return command;
    }

    int headerCount() {
        return count;
    }

    @Nullable
    Header headerAt(int index) {
        return known[index];
    }

    String nameAt(int index) {
        return between(index * OFFSETS + NAME_START, index * OFFSETS + NAME_END);
    }

    String valueAt(int index) {
        return between(index * OFFSETS + VALUE_START, index * OFFSETS + VALUE_END);
    }

    boolean has(Header header) {
        return (present & header.bit()) != 0;
    }

    @Nullable
    String text(Header header) {
        return has(header) ? valueAt(indexOf(header)) : null;
    }

    String required(Header header) {
        if (!has(header)) {
            throw new Fault(command + " needs the header " + header);
        }
        return valueAt(indexOf(header));
    }

    /** A required value that the connection is going to keep. */
    String name(Header header) {
        String name = required(header);
        if (name.length() > Limits.MAX_NAME_LENGTH) {
            throw new Fault("the header " + header + " has at most " + Limits.MAX_NAME_LENGTH + " characters");
        }
        return name;
    }

    /** Whether the header is there with exactly this value. */
    boolean is(Header header, Bytes value) {
        if (!has(header)) {
            return false;
        }
        int at = indexOf(header) * OFFSETS;
        int from = value.offset();
        return Arrays.equals(
                head, offsets[at + VALUE_START], offsets[at + VALUE_END], value.array(), from, from + value.length());
    }

    /** The value if it is nothing but digits, and -1 if it is anything else or is missing. */
    long digits(Header header) {
        if (!has(header)) {
            return -1;
        }
        int at = indexOf(header) * OFFSETS;
        int start = offsets[at + VALUE_START];
        int end = offsets[at + VALUE_END];
        long number = 0;
        for (int i = start; i < end; i++) {
            if (head[i] < '0' || head[i] > '9') {
                return -1;
            }
            number = 10 * number + (head[i] - '0');
        }
        return end == start || end - start > MAX_SAFE_DIGITS ? -1 : number;
    }

    /** A whole number of at least {@code min}. */
    long number(Header header, long min, long fallback) {
        if (!has(header)) {
            return fallback;
        }
        long number = digits(header);
        try {
            number = number >= 0 ? number : Long.parseLong(required(header).strip());
        } catch (NumberFormatException notOne) {
            throw mistaken(header, "a whole number");
        }
        if (number < min) {
            throw mistaken(header, "at least " + min);
        }
        return number;
    }

    /** Like {@link #number}, but what is too large for an int becomes the largest. */
    int integer(Header header, int min, int fallback) {
        return (int) Math.min(number(header, min, fallback), Integer.MAX_VALUE);
    }

    /** False if it is missing. */
    boolean flag(Header header) {
        String text = text(header);
        if (text == null || text.equalsIgnoreCase("false")) {
            return false;
        }
        if (text.equalsIgnoreCase("true")) {
            return true;
        }
        throw mistaken(header, "true or false");
    }

    Fault mistaken(Header header, String expected) {
        return new Fault("the header " + header + " must be " + expected + ", not " + Fault.quoted(required(header)));
    }

    private int indexOf(Header header) {
        int index = 0;
        while (known[index] != header) {
            index++;
        }
        return index;
    }

    private String between(int start, int end) {
        return new String(head, offsets[start], offsets[end] - offsets[start], UTF_8);
    }
}
