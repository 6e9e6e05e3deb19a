package io.dragoman.amqp;

import static java.util.Objects.requireNonNull;

import io.dragoman.api.message.Assurance;
import io.dragoman.api.message.Message;
import io.dragoman.api.session.Completion;
import io.dragoman.api.session.Delivery;
import io.dragoman.api.session.Settlement;
import io.dragoman.api.session.Subscription;
import java.util.ArrayList;
import java.util.List;

/** A delivery that remembers how it was settled. */
final class ScriptedDelivery implements Delivery {
    final List<Settlement> settlements = new ArrayList<>();
    private final int failures;
    private Message message;

    ScriptedDelivery(Message message, int failures) {
        this.message = message;
        this.failures = failures;
    }

    /** As the broker does once {@code deliver} has returned. */
    void letGoOfMessage() {
        message = null;
    }

    @Override
    public Message message() {
        return requireNonNull(message, "the message was asked for after deliver");
    }

    @Override
    public long messageNumber() {
        return 42;
    }

    @Override
    public int failures() {
        return failures;
    }

    @Override
    public boolean firstTime() {
        return failures == 0;
    }

    @Override
    public void settle(Settlement settlement) {
        settlements.add(settlement);
    }

    @Override
    public List<Subscription> subscriptions() {
        return List.of();
    }

    @Override
    public Assurance assurance() {
        return Assurance.AT_LEAST_ONCE;
    }

    @Override
    public int ticket() {
        return 0;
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
        return false;
    }

    @Override
    public boolean received() {
        return false;
    }

    @Override
    public void markReceived(Completion completion) {
        throw new UnsupportedOperationException();
    }
}
