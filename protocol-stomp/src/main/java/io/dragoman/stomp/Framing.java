package io.dragoman.stomp;

import io.dragoman.api.message.Bytes;
import io.dragoman.api.message.Message;
import io.dragoman.api.message.Original;

/**
 * The headers about a body that its sender gave though they were not needed. A message keeps them as its {@link
 * Original}, of one byte, so that a STOMP receiver sees them too.
 */
final class Framing {
    private static final String FORMAT = "stomp";
    private static final int LENGTH = 1;
    private static final int KIND = 2;

    private Framing() {}

    static Original of(boolean statedLength, boolean statedKind) {
        int flags = (statedLength ? LENGTH : 0) | (statedKind ? KIND : 0);
        return new Original(FORMAT, Bytes.wrap(new byte[] {(byte) flags}));
    }

    static boolean statedLength(Message message) {
        return (flags(message) & LENGTH) != 0;
    }

    static boolean statedKind(Message message) {
        return (flags(message) & KIND) != 0;
    }

    private static int flags(Message message) {
        Original original = message.original();
        if (original == null || !original.format().equals(FORMAT)) {
            return 0;
        }
        return original.bytes().array()[original.bytes().offset()];
    }
}
