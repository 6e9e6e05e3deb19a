package io.dragoman.mqtt;

import io.dragoman.api.message.Assurance;
import io.dragoman.api.message.Message;
import io.dragoman.api.session.Completion;
import io.dragoman.api.session.Delivery;
import io.dragoman.api.session.Settlement;
import io.dragoman.api.session.Subscription;
import java.util.List;

/** A delivery at its message's own assurance, which records what the plugin does with it. */
final class FakeDelivery implements Delivery {
    List<Subscription> subscriptions = List.of();
    boolean resumed;
    boolean received;
    Settlement settlement;
    Completion marking;

    private final Message message;
    private final int ticket;

    FakeDelivery(Message message, int ticket) {
        this.message = message;
        this.ticket = ticket;
    }

    @Override
    public Message message() {
        return message;
    }

    @Override
    public long messageNumber() {
        return ticket;
    }

    @Override
    public int failures() {
        return 0;
    }

    @Override
    public boolean firstTime() {
        return !resumed;
    }

    @Override
    public void settle(Settlement verdict) {
        settlement = verdict;
    }

    @Override
    public List<Subscription> subscriptions() {
        return subscriptions;
    }

    @Override
    public Assurance assurance() {
        return message.assurance();
    }

    @Override
    public int ticket() {
        return ticket;
    }

    @Override
    public boolean opensGroup() {
        return false;
    }

    @Override
    public boolean replayed() {
        return false;
    }

    @Override
    public boolean resumed() {
        return resumed;
    }

    @Override
    public boolean received() {
        return received;
    }

    @Override
    public void markReceived(Completion completion) {
        marking = completion;
    }
}
