package io.dragoman.stomp;

import io.dragoman.api.session.Completion;
import io.dragoman.api.session.Refusal;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/**
 * Makes the completions that answer a client's frames: with a RECEIPT if it asked for one, and with an ERROR if the
 * broker refuses.
 *
 * <p>Clients take a receipt to cover the sends before it, and a full queue may hold one of those back. So the receipts of
 * SEND, COMMIT and DISCONNECT stand in line. Those of other frames do not, or a client could not consume its way out of
 * a full queue.
 *
 * <p>Threading: confined to the connection's thread.
 */
final class Receipts {
    private static final int RECEIPT_OVERHEAD_BYTES = 128;

    private final Conversation conversation;
    private final Completion unasked;
    private final ArrayDeque<Place> line = new ArrayDeque<>();
    private long owedBytes;

    Receipts(Conversation conversation) {
        this.conversation = conversation;
        this.unasked = refusal -> answer(refusal, null);
    }

    /** For a request that the client awaits no receipt for. */
    Completion unasked() {
        return unasked;
    }

    /** For a frame whose receipt need not wait for earlier sends. */
    Completion forRequest(@Nullable String receipt) {
        if (receipt == null) {
            return unasked;
        }
        owe(receipt);
        return refusal -> answer(refusal, receipt);
    }

    /** Sends in a row that ask for no receipt share one place in the line. */
    Completion forSend(@Nullable String receipt) {
        if (receipt != null) {
            return join(new Place(receipt, false, null));
        }
        Place last = line.peekLast();
        if (last != null && last.casual) {
            last.unanswered++;
            return last;
        }
        return join(new Place(null, true, null));
    }

    Completion forCommit(@Nullable String receipt) {
        return join(new Place(receipt, false, null));
    }

    Completion forGoodbye(@Nullable String receipt, Runnable afterwards) {
        return join(new Place(receipt, false, afterwards));
    }

    private Place join(Place place) {
        owe(place.receipt);
        line.add(place);
        return place;
    }

    private void owe(@Nullable String receipt) {
        owedBytes += weightBytes(receipt);
        if (owedBytes > Limits.MAX_OWED_RECEIPT_BYTES) {
            throw new Fault("the receipts that are still owed take more than " + Limits.MAX_OWED_RECEIPT_BYTES
                    + " bytes; wait for some before sending on");
        }
    }

    private void answer(@Nullable Refusal refusal, @Nullable String receipt) {
        if (refusal != null) {
            conversation.abort(refusal.description(), receipt);
        } else if (receipt != null) {
            owedBytes -= weightBytes(receipt);
            conversation
                    .frames()
                    .start(FrameWriter.RECEIPT)
                    .header(Header.RECEIPT_ID, receipt)
                    .finish();
        }
    }

    private void moveOn() {
        while (!line.isEmpty() && line.getFirst().unanswered == 0) {
            Place place = line.removeFirst();
            if (place.receipt == null) {
                owedBytes -= weightBytes(null);
            } else {
                answer(null, place.receipt);
            }
            if (place.afterwards != null) {
                place.afterwards.run();
            }
        }
    }

    private static int weightBytes(@Nullable String receipt) {
        return RECEIPT_OVERHEAD_BYTES + (receipt == null ? 0 : receipt.length());
    }

    private final class Place implements Completion {
        final @Nullable String receipt;
        final @Nullable Runnable afterwards;

        /** Whether it stands for sends that asked for no receipt. */
        final boolean casual;

        int unanswered = 1;

        Place(@Nullable String receipt, boolean casual, @Nullable Runnable afterwards) {
            this.receipt = receipt;
            this.casual = casual;
            this.afterwards = afterwards;
        }

        // A service must not lose its connection because a requester went, and its temporary destination with it.
        @Override
        public void done(@Nullable Refusal refusal) {
            if (refusal != null && !(casual && refusal.reason() == Refusal.Reason.NOT_FOUND)) {
                answer(refusal, receipt);
            } else {
                unanswered--;
                moveOn();
            }
        }
    }
}
