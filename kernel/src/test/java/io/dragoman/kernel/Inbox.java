package io.dragoman.kernel;

import io.dragoman.api.message.Message;
import io.dragoman.api.session.Consumer;
import io.dragoman.api.session.Delivery;
import io.dragoman.api.session.Receiver;
import io.dragoman.api.session.Refusal;
import io.dragoman.api.session.Settlement;
import io.dragoman.api.session.advanced.SessionDelivery;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/** The deliveries that a test has not taken yet. */
final class Inbox implements Receiver {
    final Deque<Got> waiting = new ArrayDeque<>();
    Consumer consumer;
    TestClient.Result started;
    Refusal ending;
    java.util.function.Consumer<Got> onDelivery = got -> {};

    private final TestKernel kernel;

    Inbox(TestKernel kernel) {
        this.kernel = kernel;
    }

    @Override
    public void deliver(Delivery delivery) {
        waiting.add(new Got((SessionDelivery) delivery, delivery.message()));
        onDelivery.accept(waiting.getLast());
    }

    @Override
    public void ended(Refusal why) {
        ending = why;
    }

    List<String> texts() {
        kernel.runUntilIdle();
        return waiting.stream().map(Got::text).toList();
    }

    Got take() {
        kernel.runUntilIdle();
        return waiting.remove();
    }

    Got settle(Settlement settlement) {
        Got got = take();
        got.delivery.settle(settlement);
        kernel.runUntilIdle();
        return got;
    }

    /** Accepts until nothing more comes. */
    List<String> acceptAll() {
        List<String> texts = new ArrayList<>();
        for (kernel.runUntilIdle(); !waiting.isEmpty(); kernel.runUntilIdle()) {
            waiting.forEach(got -> {
                texts.add(got.text());
                got.delivery.settle(Settlement.ACCEPT);
            });
            waiting.clear();
        }
        return texts;
    }

    /** Lifts the credit, and accepts until nothing more comes. */
    List<String> catchUp() {
        consumer.allow(Long.MAX_VALUE);
        return acceptAll();
    }

    void close() {
        close(Settlement.RELEASE);
    }

    void close(Settlement unsettled) {
        consumer.close(unsettled, refusal -> {});
        kernel.runUntilIdle();
    }

    record Got(SessionDelivery delivery, Message message) {
        String text() {
            return message.body().content().text();
        }

        String property(String name) {
            return message.property(name).text();
        }
    }
}
