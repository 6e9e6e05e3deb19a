package io.dragoman.server;

import static java.util.Objects.requireNonNull;

import io.dragoman.api.access.Identity;
import io.dragoman.api.message.Address;
import io.dragoman.api.message.Body;
import io.dragoman.api.message.Message;
import io.dragoman.api.session.Completion;
import io.dragoman.api.session.ConsumerOptions;
import io.dragoman.api.session.Refusal;
import io.dragoman.api.session.Session;
import io.dragoman.api.session.SubscriptionName;
import io.dragoman.api.session.Transaction;
import io.dragoman.kernel.link.Shuttle;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A {@link Client}. Its callers' threads wait here, its {@link LocalLink} talks to the broker, and whatever may run the
 * program's code is handed to a thread for callbacks.
 */
final class LocalClient implements Client, LocalLink.Owner {
    private static final Refusal CLOSED = new Refusal(Refusal.Reason.SHUTTING_DOWN, "the client is closed");
    private static final int MAX_UNTOLD_DELETIONS = 65_536;
    private static final long FOREVER = Long.MAX_VALUE;

    private final LocalLink link;
    private final int maxMessageBytes;
    private final Consumer<LocalClient> onClosed;
    private final SendWindow window = new SendWindow();
    private final Replies replies = new Replies();
    private final SerialThread callbacks = new SerialThread("dragoman-client");
    private final Set<LocalInbox> inboxes = ConcurrentHashMap.newKeySet();
    private final CompletableFuture<Refusal> ended = new CompletableFuture<>();
    private final AtomicInteger untoldDeletions = new AtomicInteger();
    private volatile @Nullable Consumer<Address> deletionListener;

    LocalClient(SerialThread sessionThread, Identity identity, int maxMessageBytes, Consumer<LocalClient> onClosed) {
        this.link = new LocalLink(sessionThread, identity, window, this);
        this.maxMessageBytes = maxMessageBytes;
        this.onClosed = onClosed;
    }

    void open(Shuttle shuttle) throws InterruptedException {
        Awaited opened = new Awaited();
        link.open(shuttle, opened);
        opened.await();
    }

    @Override
    public void send(Message message) throws InterruptedException {
        Message checked = check(message);
        window.enter(checked.footprint(), false, FOREVER);
        Awaited sent = new Awaited();
        post(checked.footprint(), (session, answer) -> session.send(checked, answer), sent);
        sent.await();
    }

    @Override
    public CompletableFuture<Void> sendAsync(Message message) throws InterruptedException {
        Message checked;
        try {
            checked = check(message);
        } catch (RefusedException tooLarge) {
            return CompletableFuture.failedFuture(tooLarge);
        }
        window.enter(checked.footprint(), !callbacks.isCurrent(), FOREVER);
        Refusal end = link.end();
        if (end != null) {
            return CompletableFuture.failedFuture(new RefusedException(end));
        }
        window.countUntold(1);
        CompletableFuture<Void> sent = new CompletableFuture<>();
        post(
                checked.footprint(),
                (session, answer) -> session.send(checked, answer),
                refusal -> callBack(() -> complete(sent, refusal)));
        return sent;
    }

    @Override
    public void sendAll(List<Message> messages) throws InterruptedException {
        List<Message> checked = messages.stream().map(this::check).toList();
        long bytes = checked.stream().mapToLong(Message::footprint).sum();
        window.enter(bytes, false, FOREVER);
        Awaited committed = new Awaited();
        post(
                bytes,
                (session, answer) -> {
                    Transaction all = session.begin();
                    checked.forEach(message -> all.send(message, Completion.IGNORED));
                    all.commit(answer);
                },
                committed);
        committed.await();
    }

    @Override
    public Message request(Message request, Duration timeout) throws InterruptedException, TimeoutException {
        Message checked = check(request);
        long timeoutNanos = Math.max(0, TimeUnit.NANOSECONDS.convert(timeout));
        long startNanos = System.nanoTime();
        if (!window.enter(checked.footprint(), false, timeoutNanos)) {
            throw new TimeoutException("the request to " + request.address() + " could not be sent in " + timeout);
        }
        Replies.Call call = new Replies.Call();
        try {
            post(checked.footprint(), (session, answer) -> replies.send(session, checked, call, answer), refusal -> {
                if (refusal != null) {
                    call.answer.done(refusal);
                }
            });
            if (!call.answer.await(timeoutNanos - (System.nanoTime() - startNanos))) {
                throw new TimeoutException("no answer from " + request.address() + " in " + timeout);
            }
            return requireNonNull(call.reply);
        } finally {
            if (call.reply == null) {
                link.tell(() -> replies.forget(call));
            }
        }
    }

    @Override
    public Inbox subscribe(ConsumerOptions options, int messages) throws InterruptedException {
        requireNonNull(options);
        if (messages < 1) {
            throw new IllegalArgumentException("an inbox's window is at least 1, not " + messages);
        }
        LocalInbox inbox = new LocalInbox(this, link, messages);
        inboxes.add(inbox);
        Awaited opened = new Awaited();
        inbox.open(options, opened);
        try {
            opened.await();
            return inbox;
        } catch (InterruptedException | RefusedException unopened) {
            forget(inbox);
            inbox.closeConsumer(Completion.IGNORED);
            throw unopened;
        }
    }

    @Override
    public void unsubscribe(SubscriptionName name) throws InterruptedException {
        requireNonNull(name);
        askAndWait((session, answer) -> session.durables().deleteDurable(name, answer));
    }

    @Override
    public void delete(Address destination) throws InterruptedException {
        requireNonNull(destination);
        askAndWait((session, answer) -> session.destinations().delete(destination, answer));
    }

    @Override
    public void onDeleted(Consumer<Address> listener) {
        deletionListener = requireNonNull(listener);
    }

    @Override
    public CompletionStage<Refusal> ended() {
        return ended.minimalCompletionStage();
    }

    @Override
    public void close() {
        close(CLOSED);
    }

    /** Handlers finish first, so that what they send and settle still counts. */
    void close(Refusal why) {
        List<LocalInbox> open = List.copyOf(inboxes);
        open.forEach(inbox -> inbox.stopTaking(why));
        List<LocalInbox> heldUp =
                open.stream().filter(inbox -> !inbox.awaitHandler()).toList();
        open.forEach(inbox -> inbox.closeConsumer(Completion.IGNORED));
        link.close(why);
        heldUp.forEach(LocalInbox::interruptHandler);
        callbacks.finish();
        onClosed.accept(this);
    }

    void abort(Refusal why) {
        link.abort(why);
    }

    /** The inbox has ended, and no handler of its runs. */
    void forget(LocalInbox inbox) {
        inboxes.remove(inbox);
    }

    /** Runs what may run the program's code. Once the client has ended, so has the thread for that. */
    void callBack(Runnable task) {
        if (!callbacks.offer(task)) {
            new Thread(task, "dragoman-client").start();
        }
    }

    @Override
    public void deleted(Address address) {
        Consumer<Address> listener = deletionListener;
        if (listener == null) {
            return;
        }
        if (untoldDeletions.incrementAndGet() > MAX_UNTOLD_DELETIONS) {
            link.ended(new Refusal(Refusal.Reason.TOO_SLOW, "the listener for deletions does not keep up"));
            return;
        }
        callBack(() -> {
            untoldDeletions.decrementAndGet();
            listener.accept(address);
        });
    }

    @Override
    public void ended(Refusal why) {
        replies.ended(why);
        inboxes.forEach(inbox -> inbox.ended(why));
        callBack(() -> ended.complete(why));
    }

    private void askAndWait(BiConsumer<Session, Completion> request) throws InterruptedException {
        Awaited answer = new Awaited();
        link.ask(request, answer);
        answer.await();
    }

    /** Makes a request for which the caller has entered the window. */
    private void post(long bytes, BiConsumer<Session, Completion> request, Completion completion) {
        link.ask(request, refusal -> {
            window.leave(bytes);
            completion.done(refusal);
        });
    }

    private void complete(CompletableFuture<Void> sent, @Nullable Refusal refusal) {
        window.countUntold(-1);
        if (refusal == null) {
            sent.complete(null);
        } else {
            sent.completeExceptionally(new RefusedException(refusal));
        }
    }

    /** A message that was received and then changed still has its first sender's encoding, which must not go out. */
    private Message check(Message message) {
        Body body = message.body();
        if (body.mostContentBytes() > maxMessageBytes && body.content().length() > maxMessageBytes) {
            throw new RefusedException(new Refusal(
                    Refusal.Reason.LIMIT,
                    "the limit is " + maxMessageBytes + " bytes in a message (limits.max_message_size)"));
        }
        return message.original() == null
                ? message
                : message.toBuilder().original(null).amended(false).build();
    }
}
