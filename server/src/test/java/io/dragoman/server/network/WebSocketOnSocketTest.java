package io.dragoman.server.network;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.Socket;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** A WebSocket keeps every promise of plain TCP, with a close frame in place of the FIN. */
class WebSocketOnSocketTest extends SocketContract {
    private InputStream raw;

    @Override
    Streams open(Socket socket) throws IOException {
        OutputStream out = socket.getOutputStream();
        out.write((Frames.REQUEST + "\r\n").getBytes(ISO_8859_1));
        InputStream in = new BufferedInputStream(socket.getInputStream());
        for (int last = 0; last != 0x0D0A0D0A; ) {
            last = last << 8 | in.read();
        }
        raw = raw == null ? in : raw;
        return new Streams(new Unwrapping(in), new Wrapping(out), () -> out.write(Frames.masked(Frames.CLOSE, "")));
    }

    @Test
    void aClientThatPingsAndDoesNotReadIsNotReadUntilItDoes() throws Exception {
        openSession();
        String payload = "p".repeat(125);
        int pings = FLOOD_BYTES / payload.length();
        byte[] flood = new String(Frames.masked(Frames.PING, payload), ISO_8859_1)
                .repeat(pings)
                .getBytes(ISO_8859_1);
        CompletableFuture<Void> sending =
                inBackground(() -> client.getOutputStream().write(flood));
        await(() -> !channel().config().isAutoRead());
        assertThat(bytesWaitingForTheSocket()).isLessThan(Output.MAX_UNREAD_BYTES + (1 << 20));

        for (int i = 0; i < pings; i++) {
            assertThat(Frames.read(raw).firstByte()).isEqualTo(Frames.PONG);
        }
        sending.join();
    }

    private static final class Wrapping extends OutputStream {
        private static final int FRAME_BYTES = 100_000;

        private final OutputStream out;

        Wrapping(OutputStream out) {
            this.out = out;
        }

        @Override
        public void write(int one) throws IOException {
            write(new byte[] {(byte) one});
        }

        @Override
        public void write(byte[] bytes) throws IOException {
            for (int from = 0; from < bytes.length; from += FRAME_BYTES) {
                int to = Math.min(from + FRAME_BYTES, bytes.length);
                out.write(Frames.masked(Frames.BINARY, Arrays.copyOfRange(bytes, from, to)));
            }
        }
    }

    /** Ends at a close frame that the end of the socket follows, and fails on any other end. */
    private static final class Unwrapping extends InputStream {
        private final InputStream in;
        private ByteArrayInputStream payload = new ByteArrayInputStream(new byte[0]);
        private boolean closed;

        Unwrapping(InputStream in) {
            this.in = in;
        }

        @Override
        public int read() throws IOException {
            return current().read();
        }

        @Override
        public int read(byte[] into, int offset, int length) throws IOException {
            return length == 0 ? 0 : current().read(into, offset, length);
        }

        private InputStream current() throws IOException {
            if (payload.available() == 0 && !closed) {
                Frames.Frame frame = Frames.read(in);
                closed = frame.firstByte() == Frames.CLOSE;
                if (closed) {
                    assertThat(in.read()).isEqualTo(-1);
                } else {
                    payload = new ByteArrayInputStream(frame.payload().getBytes(ISO_8859_1));
                }
            }
            return payload;
        }
    }
}
