package io.dragoman.cluster.wire;

import io.dragoman.api.message.Message;
import io.dragoman.kernel.codec.ByteReader;
import io.dragoman.kernel.codec.MessageCodec;
import java.util.ArrayList;
import java.util.List;

/** Reads a frame that an {@link Encoder} wrote. Bytes that make no sense throw an unchecked exception. */
public final class Decoder {
    private final ByteReader bytes;
    private final List<Message> read = new ArrayList<>();

    public Decoder(byte[] frame) {
        bytes = new ByteReader(frame);
    }

    public ByteReader bytes() {
        return bytes;
    }

    /** It is copied, or it would keep the whole frame in memory. */
    Message getMessage() {
        int earlier = bytes.getInt();
        if (earlier != 0) {
            return read.get(earlier - 1);
        }
        boolean mandatory = bytes.getBoolean();
        byte[] own = bytes.split(bytes.getFixedInt()).getRest().toArray();
        Message message = MessageCodec.read(new ByteReader(own)).get(0);
        read.add(mandatory ? message.toBuilder().mandatory(true).build() : message);
        return read.get(read.size() - 1);
    }
}
