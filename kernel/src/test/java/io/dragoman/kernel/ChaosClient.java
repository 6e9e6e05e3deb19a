package io.dragoman.kernel;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.Body;
import io.dragoman.api.message.Message;
import io.dragoman.api.session.Completion;
import io.dragoman.api.session.Delivery;
import io.dragoman.api.session.Settlement;
import io.dragoman.api.session.SubscriptionName;
import io.dragoman.api.session.Transaction;
import io.dragoman.api.session.advanced.Branch;
import io.dragoman.api.session.advanced.Serial;
import io.dragoman.api.session.advanced.SessionDelivery;
import io.dragoman.api.session.advanced.Subscription;
import io.dragoman.api.session.advanced.Watcher;
import io.dragoman.kernel.link.WholeSession;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A connection that makes any request at any time. */
final class ChaosClient implements Watcher {
    private static final int LONG_BACKLOG = 1200;

    final TestClient connection;

    /** The kind of each request that has no answer yet, by its number. */
    final Map<Integer, Integer> unanswered = new TreeMap<>();

    private final TestKernel kernel;
    private final Dice dice;
    private final List<Inbox> consumers = new ArrayList<>();
    private final List<Delivery> unsettled = new ArrayList<>();
    private Transaction transaction;
    private int requests;
    private int kind;

    ChaosClient(TestKernel kernel, Dice dice) {
        this.kernel = kernel;
        this.dice = dice;
        connection = kernel.connect(dice.sessionOptions());
        connection.inbox.onDelivery = got -> unsettled.add(got.delivery());
    }

    boolean isOpen() {
        return connection.session != null && connection.ending == null;
    }

    void act() {
        WholeSession session = connection.session;
        kind = dice.below(44);
        switch (kind) {
            case 0 -> session.send(dice.message(), new Serial(dice.name(), dice.below(40)), answer());
            case 1 -> session.sendOnce(dice.below(4), dice.message(), answer());
            case 2 -> session.forget(dice.below(4), answer());
            case 3 -> session.create(dice.address(), answer());
            case 4 -> session.delete(dice.address(), answer());
            case 5 -> session.watch(dice.pattern(), this, answer());
            case 6 -> session.deleteDurable(new SubscriptionName(null, dice.name()), answer());
            case 7, 8 ->
                session.subscribe(
                        Subscription.of(dice.pattern(), dice.assurance())
                                .withGroup(group())
                                .withNoLocal(dice.oneIn(5)),
                        dice.of(List.of(Subscription.Replay.values())),
                        answer());
            case 9 -> session.unsubscribe(dice.pattern(), group(), answer());
            case 10, 11, 12 -> consume(session);
            case 13, 14, 15 -> steerConsumer();
            case 16, 17, 18 -> transact(session);
            case 19, 20, 21, 22, 23 -> workIn(session.branch(dice.branchId()));
            case 24 -> actRarely(session);
            case 25, 26, 27, 28, 29, 30 -> settleSome();
            default -> session.send(dice.message(), answer());
        }
    }

    void acceptAll() {
        unsettled.forEach(delivery -> delivery.settle(Settlement.ACCEPT));
        unsettled.clear();
    }

    @Override
    public void created(Address address) {}

    @Override
    public void deleted(Address address) {}

    private void consume(WholeSession session) {
        Inbox inbox = new Inbox(kernel);
        inbox.onDelivery = got -> unsettled.add(got.delivery());
        inbox.consumer = session.consume(dice.consumerOptions(), inbox, answer());
        inbox.consumer.allow(dice.oneIn(3) ? Long.MAX_VALUE : dice.below(5));
        consumers.add(inbox);
    }

    private void steerConsumer() {
        if (!consumers.isEmpty()) {
            Inbox inbox = dice.of(consumers);
            switch (dice.below(4)) {
                case 0 -> inbox.consumer.drain(answer());
                case 1 -> inbox.consumer.close(dice.settlement(), answer());
                default -> inbox.consumer.allow(inbox.waiting.size() + dice.below(5));
            }
        }
    }

    private void transact(WholeSession session) {
        transaction = transaction == null ? session.begin() : transaction;
        switch (dice.below(6)) {
            case 0 -> {
                transaction.commit(answer());
                transaction = null;
            }
            case 1 -> {
                transaction.rollback(answer());
                transaction = null;
            }
            default -> addTo(transaction);
        }
    }

    private void workIn(Branch branch) {
        switch (dice.below(10)) {
            case 0, 1 -> branch.open(answer());
            case 2 -> branch.prepare(answer());
            case 3 -> branch.commit(answer());
            case 4 -> branch.rollback(answer());
            default -> addTo(branch);
        }
    }

    private void addTo(Transaction work) {
        if (unsettled.isEmpty() || dice.oneIn(2)) {
            work.send(dice.message(), answer());
        } else if (dice.oneIn(2)) {
            work.settle(takeUnsettled(), dice.settlement());
        } else {
            Delivery delivery = takeUnsettled();
            work.settle(delivery, dice.settlement(), () -> unsettled.add(delivery));
        }
    }

    private void actRarely(WholeSession session) {
        switch (dice.below(9)) {
            case 0 -> session.unwatch(this);
            case 1 -> session.forgetProducer(dice.name());
            case 2 -> session.declare(dice.address(), answer());
            case 3 -> session.list(dice.pattern(), null, 3, found -> {});
            case 4 -> session.cancelPartingMessage();
            case 5 -> session.changeExpiry(dice.millis());
            case 6 -> connection.socketFull = true;
            case 7 -> flood(session);
            default -> connection.drainSocket();
        }
    }

    private void flood(WholeSession session) {
        Message message = dice.message().toBuilder().body(Body.text("flood")).build();
        for (int left = dice.oneIn(4) ? LONG_BACKLOG : 20; left > 0; left--) {
            session.send(message, Completion.IGNORED);
        }
    }

    private void settleSome() {
        for (int left = 1 + dice.below(4); left > 0 && !unsettled.isEmpty(); left--) {
            if (dice.oneIn(8)) {
                ((SessionDelivery) dice.of(unsettled)).markReceived(answer());
            } else {
                takeUnsettled().settle(dice.settlement());
            }
        }
    }

    private Delivery takeUnsettled() {
        return unsettled.remove(dice.below(unsettled.size()));
    }

    private String group() {
        return dice.oneIn(3) ? "group" : null;
    }

    private Completion answer() {
        int number = ++requests;
        unanswered.put(number, kind);
        return refusal -> {
            if (unanswered.remove(number) == null) {
                throw new IllegalStateException("request " + number + " was answered twice");
            }
        };
    }
}
