package io.dragoman.nats;

import io.dragoman.api.protocol.ProtocolViolation;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a client's answers in the order of its operations, which is all that ties them together. So a PONG, which
 * clients take to mean that all before it has been handled, waits even for a message that a full queue holds back.
 *
 * <p>Threading: confined to the connection's thread.
 */
final class Answers {
    static final int MAX_OWED_BYTES = 4 << 20;

    private static final int PLACE_BYTES = 40;

    private final Output output;
    private final boolean verbose;
    private final Deque<Place> line = new ArrayDeque<>(2);
    private long owedBytes;

    Answers(Output output, boolean verbose) {
        this.output = output;
        this.verbose = verbose;
    }

    /** Writes this once every earlier operation has been answered. */
    void say(String text) {
        join(new Place(text, 0));
        moveOn();
    }

    /** For an operation that has needed nothing of the broker. */
    void confirm() {
        if (verbose) {
            say(Output.OK);
        }
    }

    /** For an operation that the broker is yet to carry out. Those in a row that need no +OK share one place. */
    Place await() {
        Place last = line.peekLast();
        if (verbose || last == null || last.text != null) {
            return join(new Place(verbose ? Output.OK : null, 1));
        }
        last.unanswered++;
        return last;
    }

    long owedBytes() {
        return owedBytes;
    }

    private Place join(Place place) {
        owedBytes += place.weightBytes;
        if (owedBytes > MAX_OWED_BYTES) {
            throw new ProtocolViolation("Too Many Answers Owed: wait for some before sending on");
        }
        line.add(place);
        return place;
    }

    private void moveOn() {
        while (!line.isEmpty() && line.getFirst().unanswered == 0) {
            Place place = line.removeFirst();
            owedBytes -= place.weightBytes;
            if (place.text != null) {
                output.line(place.text);
            }
        }
    }

    /** A place in the line. Each {@link #await} needs one call of either method. */
    final class Place {
        private final int weightBytes;
        private @Nullable String text;
        private int unanswered;

        private Place(@Nullable String text, int unanswered) {
            this.text = text;
            this.unanswered = unanswered;
            weightBytes = PLACE_BYTES + (text == null ? 0 : text.length());
        }

        void succeed() {
            unanswered--;
            moveOn();
        }

        /** The error takes the place of +OK. It names its operation, so it need not wait for one that is held back. */
        void fail(String error) {
            output.line(Output.error(error));
            text = null;
            succeed();
        }
    }
}
