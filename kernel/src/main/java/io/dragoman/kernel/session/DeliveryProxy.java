package io.dragoman.kernel.session;

import io.dragoman.api.message.Assurance;
import io.dragoman.api.message.Message;
import io.dragoman.api.session.Completion;
import io.dragoman.api.session.Settlement;
import io.dragoman.api.session.advanced.SessionDelivery;
import io.dragoman.api.session.advanced.Subscription;
import io.dragoman.kernel.backlog.Entry;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A delivery as its plugin holds it. The kernel's thread makes it, and from then on it is the connection's alone. */
final class DeliveryProxy implements SessionDelivery, Answer {
    private final SessionProxy session;
    private final long messageNumber;
    private final int failures;
    private final boolean firstTime;
    private final boolean replayed;
    private final boolean received;

    private @Nullable Message message;
    private @Nullable Claim claim;
    private @Nullable ConsumerProxy consumer;
    private List<Subscription> subscriptions = List.of();
    private Assurance assurance;
    private int ticket;
    private boolean resumed;
    private boolean opensGroup;

    /** A browser's delivery has no claim. */
    DeliveryProxy(SessionProxy session, Entry entry, Message message, @Nullable Claim claim, int presumedFailures) {
        this.session = session;
        this.message = message;
        this.claim = claim;
        messageNumber = entry.id();
        failures = entry.failures() + presumedFailures;
        firstTime = !entry.has(Entry.HANDED_OUT);
        replayed = entry.has(Entry.REPLAYED);
        received = entry.has(Entry.RECEIVED);
        assurance = message.assurance();
    }

    DeliveryProxy forConsumer(ConsumerProxy target, boolean firstOfGroup) {
        consumer = target;
        opensGroup = firstOfGroup;
        return this;
    }

    DeliveryProxy forSubscriptions(List<Subscription> matching, Claim terms, boolean again) {
        subscriptions = matching;
        assurance = terms.assurance;
        ticket = terms.ticket;
        resumed = again;
        return this;
    }

    @Override
    public SessionProxy proxy() {
        return session;
    }

    @Override
    public void arrive() {
        session.countDelivery(message().footprint());
        if (consumer == null) {
            session.listener().deliver(this);
        } else {
            consumer.deliver(this);
        }
        message = null;
    }

    /** The claim, for the one settlement that this delivery gets; null after that. */
    @Nullable
    Claim takeClaim() {
        Claim taken = claim;
        claim = null;
        return taken;
    }

    /** A rollback has made it unsettled again. */
    void restoreClaim(Claim restored, Runnable returned) {
        if (consumer != null && consumer.isOpen()) {
            claim = restored;
            returned.run();
        }
    }

    @Override
    public void settle(Settlement settlement) {
        Claim taken = takeClaim();
        if (taken != null) {
            session.post(new Request.Settle(taken, settlement));
        }
    }

    @Override
    public void markReceived(Completion completion) {
        Reply reply = session.reply(completion);
        session.post(claim == null ? new Request.Sync(reply) : new Request.MarkReceived(claim, reply));
    }

    @Override
    public Message message() {
        if (message == null) {
            throw new IllegalStateException("a delivery has its message only while it is being delivered");
        }
        return message;
    }

    @Override
    public long messageNumber() {
        return messageNumber;
    }

    @Override
    public int failures() {
        return failures;
    }

    @Override
    public boolean firstTime() {
        return firstTime;
    }

    @Override
    public List<Subscription> subscriptions() {
        return subscriptions;
    }

    @Override
    public Assurance assurance() {
        return assurance;
    }

    @Override
    public int ticket() {
        return ticket;
    }

    @Override
    public boolean opensGroup() {
        return opensGroup;
    }

    @Override
    public boolean replayed() {
        return replayed;
    }

    @Override
    public boolean resumed() {
        return resumed;
    }

    @Override
    public boolean received() {
        return received;
    }
}
