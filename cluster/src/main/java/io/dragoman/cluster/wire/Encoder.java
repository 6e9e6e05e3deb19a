package io.dragoman.cluster.wire;

import io.dragoman.api.message.Message;
import io.dragoman.kernel.codec.ByteWriter;
import io.dragoman.kernel.codec.MessageCodec;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One frame as it is written. A message that comes again in it, as a fanned-out one does, is only referred to. */
public final class Encoder {
    private final ByteWriter bytes = new ByteWriter(256);
    private @Nullable Map<Message, Integer> written;

    public ByteWriter bytes() {
        return bytes;
    }

    void putMessage(Message message) {
        written = written == null ? new IdentityHashMap<>() : written;
        Integer earlier = written.putIfAbsent(message, written.size() + 1);
        bytes.putNumber(earlier == null ? 0 : earlier);
        if (earlier == null) {
            int start = bytes.putBoolean(message.mandatory()).putFixedInt(0).size();
            MessageCodec.write(bytes, List.of(message));
            bytes.setFixedInt(start - Integer.BYTES, bytes.size() - start);
        }
    }
}
