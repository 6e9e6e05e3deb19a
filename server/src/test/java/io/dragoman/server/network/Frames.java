package io.dragoman.server.network;

import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** A client's side of WebSocket, written apart from the broker's so that it can also break the rules. */
final class Frames {
    static final String REQUEST = """
            GET /any/path?with=query HTTP/1.1\r
            Host: localhost\r
            Upgrade: WebSocket\r
            Connection: keep-alive, Upgrade\r
            Sec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==\r
            Sec-WebSocket-Version: 13\r
            """;

    static final int TEXT = 0x81;
    static final int BINARY = 0x82;
    static final int CLOSE = 0x88;
    static final int PING = 0x89;
    static final int PONG = 0x8A;

    private static final byte[] MASK = {0x37, (byte) 0xFA, 0x21, 0x3D};

    private Frames() {}

    /** One of the broker's frames. Each character of the payload stands for a byte. */
    record Frame(int firstByte, String payload) {
        static Frame close(int code, String reason) {
            return new Frame(CLOSE, "" + (char) (code >> 8) + (char) (code & 0xFF) + reason);
        }
    }

    static byte[] masked(int firstByte, String payload) {
        return masked(firstByte, payload.getBytes(StandardCharsets.ISO_8859_1));
    }

    static byte[] masked(int firstByte, byte[] payload) {
        ByteBuffer frame = ByteBuffer.allocate(14 + payload.length).put((byte) firstByte);
        if (payload.length < 126) {
            frame.put((byte) (0x80 | payload.length));
        } else if (payload.length < 65_536) {
            frame.put((byte) 0xFE).putShort((short) payload.length);
        } else {
            frame.put((byte) 0xFF).putLong(payload.length);
        }
        frame.put(MASK);
        for (int i = 0; i < payload.length; i++) {
            frame.put((byte) (payload[i] ^ MASK[i % 4]));
        }
        return Arrays.copyOf(frame.array(), frame.position());
    }

    /** Fails unless the length is written in its shortest form, as browsers demand. */
    static Frame read(InputStream stream) throws IOException {
        DataInputStream in = new DataInputStream(stream);
        int firstByte = in.readUnsignedByte();
        int form = in.readUnsignedByte();
        long length = form == 126 ? in.readUnsignedShort() : form == 127 ? in.readLong() : form;
        if (form != (length < 126 ? length : length < 65_536 ? 126 : 127)) {
            throw new AssertionError("the length " + length + " is written as " + form);
        }
        byte[] payload = new byte[(int) length];
        in.readFully(payload);
        return new Frame(firstByte, new String(payload, StandardCharsets.ISO_8859_1));
    }
}
