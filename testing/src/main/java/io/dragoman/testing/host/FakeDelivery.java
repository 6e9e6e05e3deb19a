package io.dragoman.testing.host;

import static java.util.Objects.requireNonNull;

import io.dragoman.api.message.Assurance;
import io.dragoman.api.message.Message;
import io.dragoman.api.session.Completion;
import io.dragoman.api.session.Settlement;
import io.dragoman.api.session.advanced.SessionDelivery;
import io.dragoman.api.session.advanced.Subscription;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A delivery at its message's own assurance, whose public fields a test sets and reads. */
public final class FakeDelivery implements SessionDelivery {
    /** Null until it is settled. A second settlement fails the test. */
    public @Nullable Settlement settlement;

    public List<Subscription> subscriptions = List.of();
    public int failures;
    public boolean resumed;
    public boolean received;
    public @Nullable Completion marking;

    private final Assurance assurance;
    private final int number;
    private @Nullable Message message;
    private @Nullable List<String> requests;

    /** The number is both the message's and the ticket. */
    public FakeDelivery(Message message, int number) {
        this.message = message;
        this.assurance = message.assurance();
        this.number = number;
    }

    /** Hands it to a plugin and then lets go of the message, as the broker does. Its settlement will show in the list. */
    void arrive(java.util.function.Consumer<FakeDelivery> plugin, List<String> hostsRequests) {
        requests = hostsRequests;
        plugin.accept(this);
        message = null;
    }

    @Override
    public Message message() {
        return requireNonNull(message, "the message was asked for after deliver");
    }

    @Override
    public long messageNumber() {
        return number;
    }

    @Override
    public int failures() {
        return failures;
    }

    @Override
    public boolean firstTime() {
        return failures == 0 && !resumed;
    }

    @Override
    public boolean replayed() {
        return false;
    }

    @Override
    public boolean opensGroup() {
        return false;
    }

    @Override
    public void settle(Settlement verdict) {
        if (settlement != null) {
            throw new AssertionError("settled twice: " + settlement + " and " + verdict);
        }
        settlement = verdict;
        if (requests != null) {
            requests.add(verdict.outcome() + " " + number);
        }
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
        return number;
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
