package io.dragoman.server.client;

import io.dragoman.kernel.KernelSettings;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** Cuts a broker's bytes into frames. A read that times out consumes nothing, so it may be tried again. One thread. */
final class FrameInput {
    private static final int MAX_HEAD_BYTES = 8 << 20;
    private static final int MAX_FRAME_BYTES = MAX_HEAD_BYTES + KernelSettings.MAX_MESSAGE_BYTES;

    private final InputStream in;
    private byte[] buffer = new byte[64 << 10];
    private int start;
    private int end;

    FrameInput(InputStream in) {
        this.in = in;
    }

    /** Whether some of the next frame is here already. */
    boolean hasBuffered() {
        while (start < end && buffer[start] == '\n') {
            start++;
        }
        return start < end;
    }

    Frame next() throws IOException {
        while (!hasBuffered()) {
            fill();
        }
        if (buffer[start] < 'A' || buffer[start] > 'Z') {
            throw notStomp();
        }
        int headBytes = 1;
        while (at(headBytes) != '\n' || at(headBytes - 1) != '\n') {
            if (++headBytes > MAX_HEAD_BYTES) {
                throw notStomp();
            }
        }
        String head = new String(buffer, start, headBytes, StandardCharsets.UTF_8);
        int terminator = headBytes + 1 + statedLength(head);
        while (at(terminator) != 0) {
            terminator++;
        }
        byte[] body = Arrays.copyOfRange(buffer, start + headBytes + 1, start + terminator);
        start += terminator + 1;
        return new Frame(head, body);
    }

    private static int statedLength(String head) throws IOException {
        String stated = Frame.header(head, "content-length");
        try {
            int length = stated == null ? 0 : Integer.parseInt(stated);
            if (length < 0 || length > MAX_FRAME_BYTES) {
                throw notStomp();
            }
            return length;
        } catch (NumberFormatException notANumber) {
            throw notStomp();
        }
    }

    /** The byte at this place in the next frame, once it has come. */
    private byte at(int offset) throws IOException {
        while (start + offset >= end) {
            fill();
        }
        return buffer[start + offset];
    }

    private void fill() throws IOException {
        if (start > 0) {
            System.arraycopy(buffer, start, buffer, 0, end - start);
            end -= start;
            start = 0;
        } else if (end == MAX_FRAME_BYTES) {
            throw notStomp();
        } else if (end == buffer.length) {
            buffer = Arrays.copyOf(buffer, Math.min(2 * end, MAX_FRAME_BYTES));
        }
        int count = in.read(buffer, end, buffer.length - end);
        if (count < 0) {
            throw new EOFException("it closed the connection");
        }
        end += count;
    }

    private static IOException notStomp() {
        return new IOException("its answer is not STOMP");
    }
}
