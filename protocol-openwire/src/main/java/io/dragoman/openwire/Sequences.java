package io.dragoman.openwire;

import io.dragoman.api.message.Bytes;
import org.apache.activemq.util.ByteSequence;
import org.jspecify.annotations.Nullable;

/** Converts between the library's ranges of bytes and the broker's, without copying. */
final class Sequences {
    private Sequences() {}

    static Bytes bytes(@Nullable ByteSequence sequence) {
        return sequence == null ? Bytes.EMPTY : Bytes.wrap(sequence.data, sequence.offset, sequence.length);
    }

    /** The library says "nothing" with null. It must only read the result. */
    static @Nullable ByteSequence of(Bytes bytes) {
        return bytes.length() == 0 ? null : new ByteSequence(bytes.array(), bytes.offset(), bytes.length());
    }
}
