package io.dragoman.cluster;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.dragoman.api.access.Identity;
import io.dragoman.api.message.Address;
import io.dragoman.api.message.AddressPattern;
import io.dragoman.api.message.Assurance;
import io.dragoman.api.message.Body;
import io.dragoman.api.message.Message;
import io.dragoman.api.session.Completion;
import io.dragoman.api.session.Consumer;
import io.dragoman.api.session.ConsumerOptions;
import io.dragoman.api.session.Delivery;
import io.dragoman.api.session.Receiver;
import io.dragoman.api.session.Refusal;
import io.dragoman.api.session.Session;
import io.dragoman.api.session.SessionListener;
import io.dragoman.api.session.SessionOptions;
import io.dragoman.api.session.Settlement;
import io.dragoman.api.session.advanced.Listing;
import io.dragoman.api.session.advanced.SessionDelivery;
import io.dragoman.api.session.advanced.Subscription;
import io.dragoman.kernel.link.Piece;
import io.dragoman.kernel.link.SessionHandle;
import io.dragoman.kernel.link.Shuttle;
import io.dragoman.kernel.link.Wire;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** A session for a test's thread: each call is made on the connection's, and waited for. */
final class TestClient implements SessionListener, Wire, AutoCloseable {
    final Inbox inbox = new Inbox();
    final CompletableFuture<Refusal> ending = new CompletableFuture<>();
    final boolean resumed;
    volatile Session session;
    volatile boolean socketFull;
    volatile boolean inputHeld;

    private final Executor thread;
    private final Identity identity;
    private final SessionHandle handle;
    private final CompletableFuture<Boolean> opened = new CompletableFuture<>();

    TestClient(Executor thread, Shuttle shuttle, SessionOptions options) {
        this(thread, shuttle, options, Identity.ANONYMOUS);
    }

    TestClient(Executor thread, Shuttle shuttle, SessionOptions options, Identity identity) {
        this.identity = identity;
        this.thread = thread;
        handle = call(() -> shuttle.open(options, this, this));
        resumed = within(opened);
    }

    static Message.Builder message(String address, String text) {
        return Message.to(Address.parse(address)).body(Body.text(text)).persistent(true);
    }

    static ConsumerOptions options(String source) {
        return ConsumerOptions.of(AddressPattern.parse(source));
    }

    static <T> T within(CompletableFuture<T> answer) {
        return answer.orTimeout(TestCluster.PATIENCE.toSeconds(), TimeUnit.SECONDS)
                .join();
    }

    <T> T call(Supplier<T> action) {
        return within(CompletableFuture.supplyAsync(action, thread));
    }

    void run(Runnable action) {
        within(CompletableFuture.runAsync(action, thread));
    }

    /** Runs a task on the connection's thread, after so many turns of it. */
    void after(int turns, Runnable task) {
        thread.execute(turns == 0 ? task : () -> after(turns - 1, task));
    }

    /** The answer is the refusal, or that of the session's end. */
    CompletableFuture<Refusal> start(java.util.function.Consumer<Completion> request) {
        CompletableFuture<Refusal> answer = new CompletableFuture<>();
        run(() -> request.accept(answer::complete));
        return answer.applyToEither(ending, refusal -> refusal);
    }

    Refusal ask(java.util.function.Consumer<Completion> request) {
        return within(start(request));
    }

    void succeed(java.util.function.Consumer<Completion> request) {
        assertThat(ask(request)).isNull();
    }

    <T> List<T> list(java.util.function.Consumer<Listing<T>> request) {
        CompletableFuture<List<T>> answer = new CompletableFuture<>();
        run(() -> request.accept(answer::complete));
        return within(answer);
    }

    void send(String address, String... texts) {
        for (String text : texts) {
            succeed(done -> session.send(message(address, text).build(), done));
        }
    }

    TestClient subscribe(String pattern, Assurance assurance) {
        succeed(done -> session.lasting()
                .subscribe(
                        Subscription.of(AddressPattern.parse(pattern), assurance), Subscription.Replay.ALWAYS, done));
        return this;
    }

    Inbox consume(String source) {
        return consume(options(source), Long.MAX_VALUE);
    }

    Inbox consume(ConsumerOptions options, long credit) {
        Inbox reader = new Inbox();
        reader.refusal = ask(done -> {
            reader.consumer = session.consume(options, reader, done);
            reader.consumer.allow(credit);
        });
        return reader;
    }

    /** Accepts all that waits at a source, and returns the texts. */
    List<String> drain(String source) {
        return consume(source).acceptAllThatWaits();
    }

    void drainSocket() {
        socketFull = false;
        run(handle::socketDrained);
    }

    Piece piece() {
        return (Piece) handle;
    }

    @Override
    public void close() {
        run(handle::close);
    }

    @Override
    public void opened(Session newSession, boolean wasResumed) {
        session = newSession;
        opened.complete(wasResumed);
    }

    @Override
    public void deliver(SessionDelivery delivery) {
        assertThat(opened).isDone();
        inbox.deliver(delivery);
    }

    @Override
    public void ended(Refusal why) {
        ending.complete(why);
        opened.complete(false);
    }

    @Override
    public String peer() {
        return "test";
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

    record Got(SessionDelivery delivery, Message message) {
        String text() {
            return message.body().content().text();
        }
    }

    final class Inbox implements Receiver {
        final BlockingQueue<Got> waiting = new LinkedBlockingQueue<>();
        final CompletableFuture<Refusal> ending = new CompletableFuture<>();
        Consumer consumer;
        Refusal refusal;

        @Override
        public void deliver(Delivery delivery) {
            waiting.add(new Got((SessionDelivery) delivery, delivery.message()));
        }

        @Override
        public void ended(Refusal why) {
            ending.complete(why);
        }

        Got take() {
            try {
                return requireNonNull(waiting.poll(TestCluster.PATIENCE.toSeconds(), TimeUnit.SECONDS), "no delivery");
            } catch (InterruptedException e) {
                throw new IllegalStateException(e);
            }
        }

        List<String> accept(int count) {
            return Stream.generate(this::take)
                    .limit(count)
                    .peek(got -> run(() -> got.delivery.settle(Settlement.ACCEPT)))
                    .map(Got::text)
                    .toList();
        }

        List<String> acceptAllThatWaits() {
            succeed(consumer::drain);
            List<String> texts = accept(waiting.size());
            close();
            return texts;
        }

        void close() {
            succeed(done -> consumer.close(Settlement.RELEASE, done));
        }
    }
}
