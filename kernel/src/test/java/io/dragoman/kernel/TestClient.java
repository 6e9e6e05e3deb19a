package io.dragoman.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import io.dragoman.api.access.Identity;
import io.dragoman.api.message.Address;
import io.dragoman.api.message.AddressPattern;
import io.dragoman.api.message.Assurance;
import io.dragoman.api.message.Message;
import io.dragoman.api.message.Property;
import io.dragoman.api.session.Completion;
import io.dragoman.api.session.ConsumerOptions;
import io.dragoman.api.session.Refusal;
import io.dragoman.api.session.Session;
import io.dragoman.api.session.SessionListener;
import io.dragoman.api.session.SessionOptions;
import io.dragoman.api.session.advanced.SessionDelivery;
import io.dragoman.api.session.advanced.Subscription;
import io.dragoman.kernel.link.Piece;
import io.dragoman.kernel.link.SessionHandle;
import io.dragoman.kernel.link.Shuttle;
import io.dragoman.kernel.link.WholeSession;
import io.dragoman.kernel.link.Wire;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** A connection that uses the plugin API as a plugin would. Each call that has an answer runs the kernel until idle. */
final class TestClient implements SessionListener, Wire {
    /** What its subscriptions delivered. */
    final Inbox inbox;

    final List<Address> deletions = new ArrayList<>();
    WholeSession session;
    boolean resumed;
    Refusal ending;
    boolean socketFull;
    boolean inputHeld;

    private final TestKernel kernel;
    private final Identity identity;
    private final long follows;
    private final SessionHandle handle;

    TestClient(TestKernel kernel, Shuttle shuttle, Identity identity, SessionOptions options, long follows) {
        this.follows = follows;
        this.identity = identity;
        this.kernel = kernel;
        inbox = new Inbox(kernel);
        handle = shuttle.open(options, this, this);
    }

    Result ask(Consumer<Completion> request) {
        Result result = new Result();
        request.accept(result);
        kernel.runUntilIdle();
        return result;
    }

    void send(String address, String... texts) {
        for (String text : texts) {
            assertThat(send(TestKernel.message(address, text)).succeeded()).isTrue();
        }
    }

    void sendWith(String address, String text, String property, Object value) {
        assertThat(send(TestKernel.message(address, text).properties(List.of(Property.typed(property, value))))
                        .succeeded())
                .isTrue();
    }

    Result send(Message.Builder message) {
        return ask(done -> session.send(message.build(), done));
    }

    Inbox consume(String source) {
        return consume(options(source), Long.MAX_VALUE);
    }

    Inbox consume(ConsumerOptions options, long credit) {
        Inbox consumer = new Inbox(kernel);
        consumer.started = ask(done -> {
            consumer.consumer = session.consume(options, consumer, done);
            consumer.consumer.allow(credit);
        });
        return consumer;
    }

    static ConsumerOptions options(String source) {
        return ConsumerOptions.of(AddressPattern.parse(source));
    }

    TestClient subscribe(String pattern, Assurance assurance) {
        return subscribe(Subscription.of(AddressPattern.parse(pattern), assurance));
    }

    TestClient subscribe(Subscription subscription) {
        assertThat(ask(done -> session.subscribe(subscription, Subscription.Replay.ALWAYS, done))
                        .succeeded())
                .isTrue();
        return this;
    }

    void drainSocket() {
        socketFull = false;
        handle.socketDrained();
        kernel.runUntilIdle();
    }

    void hangUp() {
        handle.close();
    }

    void close() {
        hangUp();
        kernel.runUntilIdle();
    }

    @Override
    public void opened(Session opened, boolean wasResumed) {
        session = (WholeSession) opened;
        resumed = wasResumed;
    }

    @Override
    public void deliver(SessionDelivery delivery) {
        inbox.deliver(delivery);
    }

    @Override
    public void deleted(Address address) {
        deletions.add(address);
    }

    @Override
    public void ended(Refusal why) {
        ending = why;
    }

    @Override
    public String peer() {
        return "a test";
    }

    Piece piece() {
        return (Piece) handle;
    }

    @Override
    public long follows() {
        return follows;
    }

    @Override
    public Identity identity() {
        return identity;
    }

    @Override
    public void flush() {}

    @Override
    public boolean congested() {
        return socketFull;
    }

    @Override
    public void holdInput(boolean hold) {
        inputHeld = hold;
    }

    @Override
    public void failed(Throwable problem) {
        throw new AssertionError("a callback threw", problem);
    }

    /** The answer to one request. */
    static final class Result implements Completion {
        boolean answered;
        Refusal refusal;

        @Override
        public void done(Refusal why) {
            assertThat(answered).as("answered before").isFalse();
            answered = true;
            refusal = why;
        }

        boolean succeeded() {
            return answered && refusal == null;
        }

        Refusal.Reason reason() {
            return refusal == null ? null : refusal.reason();
        }
    }
}
