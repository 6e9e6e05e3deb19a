package io.dragoman.stomp;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.dragoman.api.message.Bytes;
import io.dragoman.api.message.Message;
import io.dragoman.api.message.Original;
import org.jspecify.annotations.Nullable;

/**
 * What a SEND said that its message's fields do not, so that a STOMP receiver sees that too. It is kept as the {@link
 * Original}: one byte of flags, and then the reply address if there is one.
 *
 * @param statedLength whether text came with a {@code content-length}
 * @param statedKind whether there was an {@code amq-msg-type}
 * @param replyTo the reply address, if it was not in its usual spelling
 */
record AsSent(
        boolean statedLength, boolean statedKind, @Nullable String replyTo) {
    private static final AsSent NOTHING_MORE = new AsSent(false, false, null);
    private static final String FORMAT = "stomp";
    private static final int LENGTH = 1;
    private static final int KIND = 2;

    static AsSent of(Message message) {
        Original original = message.original();
        if (original == null || !original.format().equals(FORMAT)) {
            return NOTHING_MORE;
        }
        Bytes bytes = original.bytes();
        int flags = bytes.array()[bytes.offset()];
        String replyTo =
                bytes.length() == 1 ? null : bytes.slice(1, bytes.length() - 1).text();
        return new AsSent((flags & LENGTH) != 0, (flags & KIND) != 0, replyTo);
    }

    /** Null if there is nothing to keep. */
    @Nullable
    Original toOriginal() {
        if (!statedLength && !statedKind && replyTo == null) {
            return null;
        }
        byte[] text = replyTo == null ? Bytes.EMPTY.array() : replyTo.getBytes(UTF_8);
        byte[] bytes = new byte[1 + text.length];
        bytes[0] = (byte) ((statedLength ? LENGTH : 0) | (statedKind ? KIND : 0));
        System.arraycopy(text, 0, bytes, 1, text.length);
        return new Original(FORMAT, Bytes.wrap(bytes));
    }
}
