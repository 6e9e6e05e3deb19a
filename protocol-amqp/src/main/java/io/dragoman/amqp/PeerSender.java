package io.dragoman.amqp;

import static java.util.Objects.requireNonNull;

import io.dragoman.api.session.Settlement;
import io.netty.buffer.ByteBuf;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.qpid.proton.amqp.UnsignedInteger;
import org.apache.qpid.proton.amqp.UnsignedLong;
import org.apache.qpid.proton.amqp.messaging.Accepted;
import org.apache.qpid.proton.amqp.messaging.Modified;
import org.apache.qpid.proton.amqp.messaging.Rejected;
import org.apache.qpid.proton.amqp.messaging.Released;
import org.apache.qpid.proton.amqp.messaging.Source;
import org.apache.qpid.proton.amqp.messaging.Target;
import org.apache.qpid.proton.amqp.transport.Attach;
import org.apache.qpid.proton.amqp.transport.Role;
import org.apache.qpid.proton.amqp.transport.SenderSettleMode;
import org.jspecify.annotations.Nullable;

/**
 * The link on which a bridge sends. It has no address of its own. What lacks a foreign broker's credit waits here, in order.
 * Another Dragoman's never runs out.
 */
final class PeerSender extends PeerLink {
    private final Deque<Outgoing> waiting = new ArrayDeque<>();
    private final Map<Integer, Consumer<Settlement>> unsettled = new HashMap<>();
    private @Nullable Runnable whenReady;
    private boolean inTunnel;
    private long maxMessageBytes = Long.MAX_VALUE;
    private int deliveryCount;
    private long credit;

    /** How much of the first that waits has been written; -1 until it has taken its credit. */
    private int writtenBytes = -1;

    private record Outgoing(Payload payload, @Nullable Consumer<Settlement> outcome) {}

    PeerSender(PeerSession session) {
        super(session);
    }

    /** The task runs once the link is attached, and in a {@link Tunnel} once it has credit too. */
    void attach(String name, boolean tunnel, Runnable task) {
        inTunnel = tunnel;
        whenReady = task;
        Source source = new Source();
        source.setOutcomes(
                Accepted.DESCRIPTOR_SYMBOL,
                Rejected.DESCRIPTOR_SYMBOL,
                Released.DESCRIPTOR_SYMBOL,
                Modified.DESCRIPTOR_SYMBOL);
        Attach attach = new Attach();
        attach.setName(name);
        attach.setRole(Role.SENDER);
        attach.setSndSettleMode(tunnel ? SenderSettleMode.MIXED : SenderSettleMode.UNSETTLED);
        attach.setInitialDeliveryCount(UnsignedInteger.ZERO);
        attach.setSource(source);
        attach.setTarget(new Target());
        session.attach(this, attach);
    }

    void send(Payload payload, Consumer<Settlement> outcome) {
        if (payload.length() > maxMessageBytes) {
            outcome.accept(Settlement.reject(
                    "it has " + payload.length() + " bytes, and the far side takes " + maxMessageBytes));
        } else {
            enqueue(new Outgoing(payload, outcome));
        }
    }

    /** For what needs no answer. */
    void sendSettled(Payload payload) {
        enqueue(new Outgoing(payload, null));
    }

    @Override
    void onAttach(Attach attach) {
        UnsignedLong limit = attach.getMaxMessageSize();
        maxMessageBytes = limit == null || limit.longValue() <= 0 ? Long.MAX_VALUE : limit.longValue();
        if (!inTunnel && attach.getTarget() != null) {
            becomeReady();
        }
    }

    /** A count or credit that the peer left out is -1. */
    void onCredit(long peerDeliveryCount, long peerCredit) {
        if (peerCredit >= 0) {
            credit = peerCredit - (deliveryCount - (int) Math.max(peerDeliveryCount, 0));
        }
        if (inTunnel && credit > 0) {
            becomeReady();
        }
    }

    void sendWaiting() {
        while (!waiting.isEmpty() && (writtenBytes >= 0 || credit > 0) && session.takeWindow()) {
            Outgoing next = waiting.element();
            if (writtenBytes < 0) {
                credit--;
                if (next.outcome != null) {
                    unsettled.put(deliveryCount, next.outcome);
                }
                deliveryCount++;
                writtenBytes = 0;
            }
            int left = next.payload.length() - writtenBytes;
            int part = Math.min(left, session.frames.maxTransferPayloadBytes());
            ByteBuf out =
                    session.frames.transfer(0, handle, deliveryCount - 1, next.outcome == null, part < left, part);
            next.payload.copyTo(out, writtenBytes, part);
            writtenBytes += part;
            if (part == left) {
                waiting.remove();
                writtenBytes = -1;
            }
        }
    }

    void onDisposition(ValueReader fields) {
        boolean fromReceiver = fields.flag();
        int first = (int) fields.uint("first");
        long given = fields.optionalUint();
        int last = given < 0 ? first : (int) given;
        boolean settled = fields.flag();
        Settlement outcome = fields.skipNull() ? null : Verdict.read(fields).settlement();
        if (!fromReceiver || (outcome == null && !settled)) {
            return;
        }
        if (!settled) {
            session.writeDisposition(
                    Role.SENDER, first, last, new ValueWriter(1).nothing().finish());
        }
        for (int id : unsettledWithin(first, last)) {
            requireNonNull(unsettled.remove(id)).accept(outcome == null ? Settlement.FAIL : outcome);
        }
    }

    private void enqueue(Outgoing outgoing) {
        waiting.add(outgoing);
        sendWaiting();
        if (inTunnel && !waiting.isEmpty()) {
            waiting.clear();
            session.host.abort("the other end of a bridge has let its credit run out");
        }
    }

    private void becomeReady() {
        Runnable task = whenReady;
        whenReady = null;
        if (task != null) {
            task.run();
        }
    }

    // The range may be far wider than what is unsettled.
    private int[] unsettledWithin(int first, int last) {
        long count = Integer.toUnsignedLong(last - first) + 1;
        return count <= unsettled.size()
                ? IntStream.range(0, (int) count)
                        .map(offset -> first + offset)
                        .filter(unsettled::containsKey)
                        .toArray()
                : unsettled.keySet().stream()
                        .mapToInt(id -> id)
                        .filter(id -> Integer.toUnsignedLong(id - first) < count)
                        .toArray();
    }
}
