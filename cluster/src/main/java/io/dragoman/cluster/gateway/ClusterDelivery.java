package io.dragoman.cluster.gateway;

import io.dragoman.api.message.Assurance;
import io.dragoman.api.message.Message;
import io.dragoman.api.session.Completion;
import io.dragoman.api.session.Settlement;
import io.dragoman.api.session.advanced.SessionDelivery;
import io.dragoman.api.session.advanced.Subscription;
import io.dragoman.cluster.relay.Command;
import io.dragoman.cluster.relay.Notice;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A delivery as its plugin holds it in a cluster. Confined to the connection's thread. */
final class ClusterDelivery implements SessionDelivery {
    private final Reception reception;
    private final Leg leg;
    private final @Nullable ClusterConsumer consumer;
    private final long number;
    private final long messageNumber;
    private final int failures;
    private final boolean firstTime;
    private final boolean replayed;
    private final boolean opensGroup;
    private final Notice.Terms terms;
    private @Nullable Message message;
    private boolean settled;

    ClusterDelivery(Reception reception, Leg leg, Notice.Delivered notice, @Nullable ClusterConsumer consumer) {
        this.reception = reception;
        this.leg = leg;
        this.consumer = consumer;
        number = notice.number();
        message = notice.message();
        // Each partition counts from its own clock, in the bits that this leaves alone.
        messageNumber = notice.messageNumber() ^ ((long) leg.partition << 54);
        failures = notice.failures();
        firstTime = notice.firstTime();
        replayed = notice.replayed();
        opensGroup = notice.opensGroup();
        terms = notice.terms() == null
                ? new Notice.Terms(List.of(), message.assurance(), 0, false, false)
                : notice.terms();
    }

    Leg leg() {
        return leg;
    }

    long number() {
        return number;
    }

    void showTo(Consumer<ClusterDelivery> receiver) {
        receiver.accept(this);
        message = null;
    }

    /** Says whether this is the one settlement that it gets. */
    boolean take() {
        boolean first = !settled;
        settled = true;
        if (first && ticket() != 0) {
            reception.ticketFreed();
        }
        return first;
    }

    /** A rollback has made it unsettled again. */
    void restore(Runnable returned) {
        if (consumer != null && consumer.isOpen()) {
            settled = false;
            returned.run();
        }
    }

    @Override
    public void settle(Settlement settlement) {
        if (take()) {
            reception.itinerary().tell(leg, new Command.Settle(number, settlement));
        }
    }

    @Override
    public void markReceived(Completion completion) {
        reception
                .itinerary()
                .ask(
                        List.of(leg.partition),
                        Exchange.Pace.PIPELINED,
                        Itinerary.REQUEST_BYTES,
                        new Command.MarkReceived(number),
                        completion);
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
    public boolean replayed() {
        return replayed;
    }

    @Override
    public boolean opensGroup() {
        return opensGroup;
    }

    @Override
    public List<Subscription> subscriptions() {
        return terms.subscriptions();
    }

    @Override
    public Assurance assurance() {
        return terms.assurance();
    }

    @Override
    public int ticket() {
        return terms.ticket();
    }

    @Override
    public boolean resumed() {
        return terms.resumed();
    }

    @Override
    public boolean received() {
        return terms.received();
    }
}
