package io.dragoman.cluster.raft;

import io.dragoman.api.message.Bytes;
import io.dragoman.cluster.wire.Codec;
import io.dragoman.cluster.wire.Decoder;
import io.dragoman.cluster.wire.Encoder;
import java.io.IOException;
import org.apache.ratis.thirdparty.com.google.protobuf.ByteString;
import org.apache.ratis.thirdparty.com.google.protobuf.UnsafeByteOperations;

/**
 * One entry of a group's log: its format in a byte, and then one of these.
 *
 * <p>A tenure is named by the index of the entry that began it. Every replica ignores the changes of any but the latest, so
 * a leader that was paused or cut off cannot write over its successor's work.
 */
sealed interface Change {
    int FORMAT = 1;

    record Begin() implements Change {}

    record Create(long tenure, String name, Bytes header) implements Change {}

    record Write(long tenure, String name, long offset, Bytes content) implements Change {}

    record Delete(long tenure, String name) implements Change {}

    /** Changes nothing. */
    record Nudge() implements Change {}

    default ByteString encode() {
        Encoder out = new Encoder();
        out.bytes().putByte(FORMAT);
        Codec.of(Change.class).write(out, this);
        return UnsafeByteOperations.unsafeWrap(
                out.bytes().array(), 0, out.bytes().size());
    }

    static Change decode(ByteString entry) throws IOException {
        Decoder in = new Decoder(entry.toByteArray());
        int format = in.bytes().getByte();
        if (format != FORMAT) {
            throw new IOException("the log has an entry in format " + format + ", and this version reads " + FORMAT);
        }
        return Codec.of(Change.class).read(in);
    }
}
