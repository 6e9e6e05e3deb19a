package io.dragoman.xmpp;

import io.dragoman.api.message.Bytes;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Consumer;

/** The newest of some pieces of XML, up to a count and a size. */
final class Latest {
    private final Deque<Bytes> pieces = new ArrayDeque<>();
    private final long maxCount;
    private final long maxBytes;
    private long bytes;

    Latest(long maxCount, long maxBytes) {
        this.maxCount = maxCount;
        this.maxBytes = maxBytes;
    }

    void add(Bytes piece) {
        pieces.add(piece);
        bytes += piece.length();
        // The newest is kept from our own limit, though not from the client's: a last item may be large.
        while (pieces.size() > maxCount || bytes > maxBytes || (bytes > Limits.HISTORY_BYTES && pieces.size() > 1)) {
            bytes -= pieces.remove().length();
        }
    }

    /** Hands over the pieces, oldest first. */
    void drainTo(Consumer<Bytes> taker) {
        pieces.forEach(taker);
        pieces.clear();
        bytes = 0;
    }
}
