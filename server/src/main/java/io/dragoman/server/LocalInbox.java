package io.dragoman.server;

import static java.util.Objects.requireNonNull;

import io.dragoman.api.session.Completion;
import io.dragoman.api.session.Consumer;
import io.dragoman.api.session.ConsumerOptions;
import io.dragoman.api.session.Delivery;
import io.dragoman.api.session.Receiver;
import io.dragoman.api.session.Refusal;
import io.dragoman.api.session.Settlement;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A consumer whose deliveries wait for the program's threads. The session's thread fills it and gives the credit: one
 * delivery for each that was settled, and none while too many bytes wait.
 */
final class LocalInbox implements Inbox, Receiver {
    private static final Logger LOG = LoggerFactory.getLogger(Dragoman.class);
    private static final long MAX_WAITING_BYTES = 1 << 20;
    private static final Refusal CLOSED = new Refusal(Refusal.Reason.SHUTTING_DOWN, "the inbox is closed");

    private final LocalClient client;
    private final LocalLink link;
    private final int window;
    private final SerialThread handlerThread = new SerialThread("dragoman-inbox");
    private final CompletableFuture<Refusal> ended = new CompletableFuture<>();

    // Under this object's lock.
    private final Deque<Received> waiting = new ArrayDeque<>();
    private long waitingBytes;
    private boolean full;
    private boolean listening;
    private @Nullable Refusal end;

    // The session's thread's.
    private @Nullable Consumer consumer;
    private long delivered;
    private long settled;
    private boolean creditIsDue;

    LocalInbox(LocalClient client, LocalLink link, int window) {
        this.client = client;
        this.link = link;
        this.window = window;
    }

    void open(ConsumerOptions options, Completion completion) {
        link.ask(
                (session, answer) -> {
                    consumer = session.consume(options, this, answer);
                    giveCredit();
                },
                completion);
    }

    @Override
    public Optional<Received> receive(Duration timeout) throws InterruptedException {
        return Optional.ofNullable(take(TimeUnit.NANOSECONDS.convert(timeout)));
    }

    @Override
    public synchronized Inbox listen(Handler handler) {
        requireNonNull(handler);
        if (listening) {
            throw new IllegalStateException("this inbox has a handler already");
        }
        listening = true;
        handlerThread.execute(() -> serve(handler));
        return this;
    }

    @Override
    public CompletionStage<Refusal> ended() {
        return ended.minimalCompletionStage();
    }

    @Override
    public void close() {
        stopTaking(CLOSED);
        boolean handlerReturned = awaitHandler();
        Awaited closed = new Awaited();
        closeConsumer(closed);
        closed.awaitWhileClosing();
        if (!handlerReturned) {
            interruptHandler();
        }
    }

    @Override
    public void deliver(Delivery delivery) {
        delivered++;
        if (add(new Received(this, delivery))) {
            giveCredit();
        }
    }

    /** The broker has taken back whatever was unsettled. */
    @Override
    public void ended(Refusal why) {
        consumer = null;
        stopTaking(why);
    }

    void settle(Delivery delivery, Settlement settlement) {
        link.tell(() -> {
            delivery.settle(settlement);
            settled++;
            if (!creditIsDue) { // Once for all the settlements that wait.
                creditIsDue = true;
                link.tell(this::giveCredit);
            }
        });
    }

    /** Hands out nothing more, though what has been taken can still be settled. The first cause stands. */
    void stopTaking(Refusal why) {
        synchronized (this) {
            if (end != null) {
                return;
            }
            end = why;
            waiting.clear();
            notifyAll();
            if (!listening) {
                client.forget(this);
            }
        }
        client.callBack(() -> ended.complete(why));
        handlerThread.stop();
    }

    /** Says whether the handler has returned in time. */
    boolean awaitHandler() {
        return handlerThread.awaitEnd();
    }

    void interruptHandler() {
        handlerThread.interruptAndAwaitEnd();
    }

    /** Gives back all that is unsettled. */
    void closeConsumer(Completion completion) {
        link.ask(
                (session, answer) -> {
                    if (consumer == null) {
                        answer.done(null);
                    } else {
                        consumer.close(Settlement.RELEASE, answer);
                        consumer = null;
                    }
                },
                completion);
    }

    /** Says whether this one has filled the inbox. */
    private synchronized boolean add(Received received) {
        if (end != null) {
            return false;
        }
        waiting.add(received);
        waitingBytes += received.message().footprint();
        if (waiting.size() == 1) {
            notifyAll();
        }
        boolean fills = !full && waitingBytes >= MAX_WAITING_BYTES;
        full |= fills;
        return fills;
    }

    private synchronized boolean wantsMore() {
        return !full && end == null;
    }

    private void giveCredit() {
        creditIsDue = false;
        if (consumer != null) {
            consumer.allow(wantsMore() ? settled + window : delivered);
        }
    }

    private synchronized @Nullable Received take(long timeoutNanos) throws InterruptedException {
        long startNanos = System.nanoTime();
        while (end == null) {
            Received next = waiting.poll();
            if (next == null) {
                long leftNanos = timeoutNanos - (System.nanoTime() - startNanos);
                if (timeoutNanos <= 0 || leftNanos <= 0) {
                    return null;
                }
                TimeUnit.NANOSECONDS.timedWait(this, leftNanos);
                continue;
            }
            waitingBytes -= next.message().footprint();
            if (full && waitingBytes <= MAX_WAITING_BYTES / 2) {
                full = false;
                link.tell(this::giveCredit);
            }
            long expiresAt = next.message().expiresAt();
            if (expiresAt == 0 || expiresAt > System.currentTimeMillis()) {
                return next;
            }
            next.settle(Settlement.EXPIRE);
        }
        throw new RefusedException(end);
    }

    private void serve(Handler handler) {
        while (true) {
            try {
                handle(handler, requireNonNull(take(Long.MAX_VALUE)));
            } catch (InterruptedException leftByHandler) {
                // Only the inbox's end stops its handler.
            } catch (RefusedException over) {
                client.forget(this);
                return;
            }
        }
    }

    private static void handle(Handler handler, Received received) {
        try {
            handler.handle(received);
            received.accept();
        } catch (Throwable fault) {
            LOG.warn("A handler failed on a message to {}", received.message().address(), fault);
            received.fail();
        }
        Thread.interrupted(); // What one message leaves must not fail the next.
    }
}
