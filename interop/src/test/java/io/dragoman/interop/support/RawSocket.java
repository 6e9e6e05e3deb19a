package io.dragoman.interop.support;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.Socket;
import java.net.SocketException;
import java.util.HexFormat;

/**
 * A loopback connection for the bytes that no client library would send. One thread may read while another writes. A
 * read that gets nothing for 30 seconds throws {@link UncheckedIOException}, as does any other failure.
 */
public final class RawSocket implements AutoCloseable {
    private static final int PATIENCE_MILLIS = 30_000;

    private final Socket socket;
    private final DataInputStream input;

    private interface Step<T> {
        T run() throws IOException;
    }

    public RawSocket(int port) {
        socket = unchecked(() -> new Socket(Broker.HOST, port));
        input = unchecked(() -> {
            socket.setTcpNoDelay(true);
            socket.setSoTimeout(PATIENCE_MILLIS);
            return new DataInputStream(new BufferedInputStream(socket.getInputStream(), 1 << 16));
        });
    }

    /** The port that the broker's log names for this peer. */
    public int localPort() {
        return socket.getLocalPort();
    }

    public RawSocket send(byte[] bytes) {
        return unchecked(() -> {
            socket.getOutputStream().write(bytes);
            return this;
        });
    }

    /** Sends bytes written like {@code "10 0c 0004"}. */
    public RawSocket sendHex(String hex) {
        return send(HexFormat.of().parseHex(hex.replaceAll("\\s", "")));
    }

    public RawSocket sendText(String text) {
        return send(text.getBytes(UTF_8));
    }

    /** The next byte, from 0 to 255. */
    public int readByte() {
        return unchecked(input::readUnsignedByte);
    }

    /** Exactly this many bytes. */
    public byte[] read(int count) {
        return unchecked(() -> {
            byte[] bytes = new byte[count];
            input.readFully(bytes);
            return bytes;
        });
    }

    /** Whether a read would return without waiting. */
    public boolean hasInput() {
        return unchecked(input::available) > 0;
    }

    /** Waits until the broker closes or resets the connection, and gives what it sent before. */
    public byte[] awaitClose() {
        return unchecked(() -> {
            ByteArrayOutputStream rest = new ByteArrayOutputStream();
            try {
                input.transferTo(rest);
            } catch (SocketException reset) {
                // Closing with input unread resets the connection, which is as good a close as any.
            }
            return rest.toByteArray();
        });
    }

    /** Ends the sending half, if the broker has not closed the connection already. */
    public void shutdownOutput() {
        try {
            socket.shutdownOutput();
        } catch (IOException alreadyClosed) {
            // There is no sending half left to end.
        }
    }

    /** Drops the connection with a reset, as a crashed peer's host would. */
    public void reset() {
        unchecked(() -> {
            socket.setSoLinger(true, 0);
            return this;
        });
        close();
    }

    @Override
    public void close() {
        unchecked(() -> {
            socket.close();
            return this;
        });
    }

    private static <T> T unchecked(Step<T> step) {
        try {
            return step.run();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
