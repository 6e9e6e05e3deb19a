package io.dragoman.amqp;

import static java.util.Objects.requireNonNullElse;

import io.dragoman.api.message.Bytes;
import io.dragoman.api.session.Delivery;
import io.dragoman.api.session.Settlement;
import io.netty.buffer.ByteBuf;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.qpid.proton.amqp.transport.Role;
import org.jspecify.annotations.Nullable;

/**
 * The sending half of a session. It numbers deliveries, cuts them into frames within the client's window, and keeps
 * them until the client settles them. If the window closes in mid-message, that message is the first to go on.
 */
final class Outbox {
    private final AmqpSession session;
    private final FrameWriter frames;

    /** By delivery id. */
    private final Map<Integer, Sent> unsettled = new LinkedHashMap<>();

    /** The links that could use more of the window than there is, in the order of their turns. */
    private final Set<ConsumerLink> waiting = new LinkedHashSet<>();

    private long window;
    private int nextTransferId;
    private int nextDeliveryId;
    private @Nullable Unfinished unfinished;

    private record Sent(
            ConsumerLink link, Delivery delivery, @Nullable Provisional provisional) {
        /** The outcome that waits for a commit, if its transaction is still open. */
        @Nullable
        Provisional awaitingCommit() {
            return provisional != null && provisional.transaction.isOpen() ? provisional : null;
        }

        /** The client can no longer settle it, so a rollback must return it to its queue. */
        void handOverToTransaction() {
            Provisional outcome = awaitingCommit();
            if (outcome != null) {
                outcome.transaction.work().settle(delivery, outcome.settlement);
            }
        }
    }

    /** An outcome in a transaction. Until the client settles, a rollback leaves the delivery with the client. */
    private record Provisional(Transactions.Pending transaction, Settlement settlement) {}

    private record Unfinished(Sent sent, int id, Payload payload, int writtenBytes) {}

    Outbox(AmqpSession session, long window) {
        this.session = session;
        this.frames = session.connection().frames();
        this.window = window;
    }

    int nextTransferId() {
        return nextTransferId;
    }

    /** How many more frames the client takes. While it is above zero no message is unfinished. */
    long window() {
        return window;
    }

    /** The client counts its window from the last transfer that it had seen. */
    void setWindow(int nextExpectedId, long clientWindow) {
        window = Math.max(0, clientWindow - Integer.toUnsignedLong(nextTransferId - nextExpectedId));
        if (unfinished != null && window > 0) {
            Unfinished rest = unfinished;
            unfinished = null;
            write(rest.sent, rest.id, rest.payload, rest.writtenBytes);
        }
    }

    void awaitWindow(ConsumerLink link) {
        waiting.add(link);
    }

    void resumeLinks() {
        for (int turns = waiting.size(); turns > 0 && window > 0; turns--) {
            ConsumerLink link = waiting.iterator().next();
            waiting.remove(link);
            link.resume();
        }
    }

    /** Starts a delivery. The window must be open. */
    void send(ConsumerLink link, Delivery delivery, Payload payload) {
        Sent sent = new Sent(link, delivery, null);
        int id = nextDeliveryId++;
        if (link.awaitsOutcomes()) {
            unsettled.put(id, sent);
        }
        write(sent, id, payload, 0);
    }

    /** Drops a link that has stopped. Closing its consumer settles what it left, but for a message never finished. */
    void forget(ConsumerLink link) {
        if (unfinished != null && unfinished.sent.link.equals(link)) {
            unfinished.sent.delivery.settle(Settlement.RELEASE);
            unfinished = null;
        }
        waiting.remove(link);
        unsettled.values().stream().filter(sent -> sent.link.equals(link)).forEach(Sent::handOverToTransaction);
        unsettled.values().removeIf(sent -> sent.link.equals(link));
    }

    /** Spares each link of an ending session the search for its own deliveries. */
    void clear() {
        unsettled.values().forEach(Sent::handOverToTransaction);
        unsettled.clear();
    }

    /** Gives a transaction that is about to commit the outcomes that wait for it, and settles them when it has. */
    void retireWithin(Transactions.Pending transaction) {
        for (var all = unsettled.entrySet().iterator(); all.hasNext(); ) {
            Map.Entry<Integer, Sent> each = all.next();
            int id = each.getKey();
            Provisional outcome = each.getValue().provisional;
            if (outcome != null && outcome.transaction.equals(transaction)) {
                each.getValue().handOverToTransaction();
                all.remove();
                transaction.afterwards(
                        () -> writeSettled(id, id, transaction.committed() ? outcome.settlement : Settlement.FAIL));
            }
        }
    }

    void onDisposition(ValueReader fields) {
        if (!fields.flag()) {
            return; // It is from the client's sender, whose deliveries the broker settles first.
        }
        int first = (int) fields.uint("first");
        long givenLast = fields.optionalUint();
        int last = givenLast < 0 ? first : (int) givenLast;
        boolean settled = fields.flag();
        Verdict verdict = fields.skipNull() ? Verdict.NONE : Verdict.read(fields);
        if (last - first < 0) {
            throw Fault.invalidField("a disposition's last comes before its first");
        }
        if (!settled && verdict.settlement() == null) {
            return;
        }
        settleRange(first, last - first, verdict, settled);
        Settlement settlement = verdict.settlement();
        if (!settled && settlement != null && verdict.transactionId() == null) {
            // The client waits for the broker to settle, which it does once that is safe.
            session.connection().broker().sync(refusal -> {
                if (refusal == null) {
                    writeSettled(first, last, settlement);
                }
            });
        }
    }

    /** The work is bounded by what is unsettled, not by the range. */
    private void settleRange(int first, int span, Verdict verdict, boolean settled) {
        if (span < unsettled.size()) {
            for (int i = 0; i <= span; i++) {
                settle(first + i, verdict, settled);
            }
        } else {
            for (int id : List.copyOf(unsettled.keySet())) {
                if (Integer.compareUnsigned(id - first, span) <= 0) {
                    settle(id, verdict, settled);
                }
            }
        }
    }

    private void settle(int id, Verdict verdict, boolean settled) {
        Sent sent = unsettled.remove(id);
        if (sent == null) {
            return;
        }
        Settlement settlement = requireNonNullElse(verdict.settlement(), sent.link.defaultSettlement());
        Bytes transactionId = verdict.transactionId();
        if (verdict.settlement() == null && sent.awaitingCommit() != null) {
            sent.handOverToTransaction();
        } else if (transactionId == null) {
            sent.delivery.settle(settlement);
        } else {
            try {
                Transactions.Pending transaction =
                        session.connection().transactions().find(transactionId);
                if (settled) {
                    transaction.work().settle(sent.delivery, settlement);
                } else {
                    unsettled.put(id, new Sent(sent.link, sent.delivery, new Provisional(transaction, settlement)));
                    transaction.involve(this);
                }
            } catch (Fault unknownTransaction) {
                sent.link.fail(unknownTransaction);
            }
        }
    }

    private void writeSettled(int first, int last, Settlement settlement) {
        session.settle(Role.SENDER, first, last, ProtonCodec.encode(Verdict.outcomeOf(settlement)));
    }

    private void write(Sent sent, int id, Payload payload, int alreadyWrittenBytes) {
        ConsumerLink link = sent.link;
        int written = alreadyWrittenBytes;
        while (written < payload.length()) {
            if (window == 0) {
                unfinished = new Unfinished(sent, id, payload, written);
                return;
            }
            int length = Math.min(payload.length() - written, frames.maxTransferPayloadBytes());
            boolean more = written + length < payload.length();
            ByteBuf out = frames.transfer(session.channel(), link.handle, id, link.presettles(), more, length);
            payload.copyTo(out, written, length);
            written += length;
            window--;
            nextTransferId++;
        }
        if (!link.awaitsOutcomes()) {
            sent.delivery.settle(Settlement.ACCEPT);
        }
    }
}
