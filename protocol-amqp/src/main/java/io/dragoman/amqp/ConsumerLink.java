package io.dragoman.amqp;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.Message;
import io.dragoman.api.session.Completion;
import io.dragoman.api.session.Consumer;
import io.dragoman.api.session.ConsumerOptions;
import io.dragoman.api.session.Delivery;
import io.dragoman.api.session.Receiver;
import io.dragoman.api.session.Refusal;
import io.dragoman.api.session.Settlement;
import io.dragoman.api.session.SubscriptionName;
import java.util.ArrayDeque;
import java.util.Queue;
import org.apache.qpid.proton.amqp.UnsignedLong;
import org.apache.qpid.proton.amqp.messaging.Source;
import org.apache.qpid.proton.amqp.messaging.Target;
import org.apache.qpid.proton.amqp.transport.AmqpError;
import org.apache.qpid.proton.amqp.transport.Attach;
import org.apache.qpid.proton.amqp.transport.SenderSettleMode;
import org.jspecify.annotations.Nullable;

/**
 * A link on which the client receives, fed by one of the broker's consumers.
 *
 * <p>The consumer is allowed no more messages than the link's credit and the session's window could take. Some may
 * still arrive after the credit was lowered or the window was used up: those are held, in order, and count against
 * what the consumer is allowed next. With no credit left they go back, for other consumers.
 */
final class ConsumerLink extends Link implements Receiver {
    private final Outbox outbox;
    private final boolean presettles;
    private final long maxMessageBytes;
    private final Queue<Held> held = new ArrayDeque<>(0);
    private @Nullable Consumer consumer;
    private @Nullable SubscriptionName durableName;
    private Settlement defaultSettlement = Settlement.RELEASE;
    private boolean browses;

    // AMQP's count, which a drain also advances, and the credit beyond it.
    private int deliveryCount;
    private long credit;

    // The consumer's own totals.
    private long received;
    private long allowed;

    private boolean drainMode;
    private boolean drainOwed;
    private boolean drainAsked;
    private boolean echoOwed;

    /** Counts requests to the consumer, so that a drain which a later one cut short is not taken for finished. */
    private int round;

    private record Held(Delivery delivery, Message message) {}

    ConsumerLink(AmqpSession session, int handle, Attach request) {
        super(session, handle, request);
        outbox = session.outbox();
        presettles = request.getSndSettleMode() == SenderSettleMode.SETTLED;
        long limit = requireNonNullElse(request.getMaxMessageSize(), UnsignedLong.ZERO)
                .longValue();
        maxMessageBytes = limit > 0 ? limit : Long.MAX_VALUE;
    }

    boolean presettles() {
        return presettles;
    }

    /** Whether the client's outcomes decide anything. A browser's do not, so its deliveries need not be kept. */
    boolean awaitsOutcomes() {
        return !presettles && !browses;
    }

    /** What becomes of a delivery that the client settles, or leaves, without an outcome. */
    Settlement defaultSettlement() {
        return defaultSettlement;
    }

    @Override
    void open(Attach request, Attach answer) {
        Target target = new Target();
        target.setAddress(request.getTarget() instanceof Target given ? given.getAddress() : null);
        answer.setTarget(target);
        answer.setRcvSettleMode(request.getRcvSettleMode());
        answer.setOfferedCapabilities(Symbols.SHARED_SUBSCRIPTIONS);
        String containerId = session.connection().containerId();
        if (request.getSource() instanceof Source source) {
            Address temporary = source.getDynamic() ? createTemporary(Addresses.kindOf(source)) : null;
            ConsumerOptions options = Sources.options(source, temporary, request.getName(), containerId);
            answer.setSource(Sources.describe(options, source));
            consume(ConsumerTerms.withThoseOf(request, options));
        } else {
            // No source asks for the durable subscription of the link's name, as it stands.
            SubscriptionName name = Sources.nameToFind(request, containerId);
            durableName = name;
            broker.durables().findDurable(name, options -> {
                if (options == null) {
                    fail(new Fault(AmqpError.NOT_FOUND, "there is no durable subscription " + name));
                } else {
                    answer.setSource(Sources.describe(options, null));
                    consume(options);
                }
            });
        }
    }

    private void consume(ConsumerOptions options) {
        durableName = options.durable() ? options.name() : null;
        defaultSettlement = options.abandoned();
        browses = options.browse();
        if (isStopped()) {
            answer(null);
        } else {
            consumer = broker.consume(options, this, this::answer);
        }
    }

    @Override
    void opened() {
        resume();
    }

    @Override
    void release() {
        outbox.forget(this);
        releaseHeld();
        if (consumer != null) {
            // A JMS client that leaves in good order fails what its application saw, and leaves the rest of its
            // prefetch to the default outcome. Counting those would dead-letter messages that nobody has looked at.
            boolean untried = defaultSettlement.outcome() == Settlement.Outcome.FAIL;
            consumer.close(untried ? Settlement.RELEASE : defaultSettlement, Completion.IGNORED);
        }
    }

    /** Closing the link of a durable subscription, rather than only detaching it, ends the subscription. */
    @Override
    void finish(boolean closed, Completion completion) {
        if (closed && durableName != null) {
            broker.durables().deleteDurable(durableName, completion);
        } else {
            broker.sync(completion);
        }
    }

    @Override
    void onFlow(long clientDeliveryCount, long clientCredit, boolean drain, boolean echo) {
        if (clientCredit >= 0) {
            int unseen = deliveryCount - (int) Math.max(clientDeliveryCount, 0);
            credit = Math.max(0, clientCredit - Integer.toUnsignedLong(unseen));
        }
        drainMode = drain;
        drainOwed = drain;
        echoOwed |= echo;
        resume();
    }

    /** Sends what was held, as far as it can, and tells the consumer how much more to deliver. */
    void resume() {
        if (!isAnswered() || isStopped()) {
            return;
        }
        while (!held.isEmpty() && canSend()) {
            Held next = held.remove();
            send(next.delivery, next.message);
        }
        if (echoOwed) {
            echoOwed = false;
            writeFlow();
        }
        request();
    }

    @Override
    public void deliver(Delivery delivery) {
        received++;
        if (held.isEmpty() && canSend()) {
            if (!send(delivery, delivery.message())) {
                request();
            }
            return;
        }
        held.add(new Held(delivery, delivery.message()));
        if (held.size() == 1) {
            request();
        }
    }

    @Override
    public void ended(Refusal why) {
        fail(Fault.of(why));
    }

    private boolean canSend() {
        return credit > 0 && outbox.window() > 0;
    }

    /** Returns whether the message used credit. */
    private boolean send(Delivery delivery, Message message) {
        Payload payload = MessageEncoder.encode(
                message, delivery, session.connection().host().now());
        if (payload.length() > maxMessageBytes) {
            delivery.settle(Settlement.undeliverable("its " + payload.length()
                    + " bytes are over the receiver's max-message-size of " + maxMessageBytes));
            return false;
        }
        credit--;
        deliveryCount++;
        outbox.send(this, delivery, payload);
        return true;
    }

    private void request() {
        // A drain asks for one message even with the window closed: only so can it learn that there is none.
        long room = Math.min(credit, Math.max(outbox.window(), drainOwed ? 1 : 0));
        if (credit > outbox.window()) {
            outbox.awaitWindow(this);
        }
        long total = received - held.size() + room;
        // What a browser was shown would not come again, and it keeps nothing from others.
        boolean stranded = credit == 0 && !held.isEmpty() && !browses;
        if (total == allowed && !drainOwed && !drainAsked && !stranded) {
            return;
        }
        allowed = total;
        drainAsked = drainOwed;
        Consumer source = requireNonNull(consumer);
        source.allow(allowed);
        int thisRound = ++round;
        if (drainOwed) {
            source.drain(ignored -> drained(thisRound));
        }
        if (stranded) {
            // Only once all that was on its way has come, or a later message could overtake these.
            broker.sync(ignored -> {
                if (thisRound == round && credit == 0) {
                    releaseHeld();
                }
            });
        }
    }

    private void releaseHeld() {
        held.forEach(each -> each.delivery.settle(Settlement.RELEASE));
        held.clear();
    }

    private void drained(int drainRound) {
        if (drainRound != round || isStopped()) {
            return;
        }
        if (credit == 0) {
            // The last transfer ended it. A flow now could cancel credit that the client has granted since.
            drainOwed = false;
        } else if (held.isEmpty() && received < allowed) {
            deliveryCount += (int) credit;
            credit = 0;
            drainOwed = false;
            writeFlow();
            // AMQPNetLite starts no further drain until a flow has the flag off, and others wait for it on.
            session.writeLinkFlow(handle, deliveryCount, 0, false);
        } else if (held.isEmpty()) {
            request(); // The window was the limit, so there may be more.
        }
    }

    private void writeFlow() {
        session.writeLinkFlow(handle, deliveryCount, credit, drainMode);
    }
}
