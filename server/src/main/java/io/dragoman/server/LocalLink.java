package io.dragoman.server;

import static java.util.Objects.requireNonNull;

import io.dragoman.api.access.Identity;
import io.dragoman.api.access.Right;
import io.dragoman.api.message.Address;
import io.dragoman.api.session.Completion;
import io.dragoman.api.session.Refusal;
import io.dragoman.api.session.Session;
import io.dragoman.api.session.SessionListener;
import io.dragoman.api.session.SessionOptions;
import io.dragoman.kernel.link.SessionHandle;
import io.dragoman.kernel.link.Shuttle;
import io.dragoman.kernel.link.Wire;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A local client's session, and what stands in for its connection. It carries requests from any thread to the session's,
 * to which its fields are confined. Unlike a session, it answers every request, also when it ends first.
 */
final class LocalLink implements Wire, SessionListener {
    private static final Logger LOG = LoggerFactory.getLogger(Dragoman.class);
    private static final String NAME = "embedded";

    /** Hears, on the session's thread, what no request asked for. */
    interface Owner {
        void deleted(Address address);

        /** Heard once, after every request has been answered. */
        void ended(Refusal why);
    }

    private final SerialThread thread;
    private final Identity identity;
    private final SendWindow window;
    private final Owner owner;
    private final Set<Unanswered> unanswered = new LinkedHashSet<>();
    private final Awaited over = new Awaited();
    private Completion opening = Completion.IGNORED;
    private @Nullable SessionHandle handle;
    private @Nullable Session session;
    private @Nullable Refusal closing;
    private volatile @Nullable Refusal end;

    LocalLink(SerialThread thread, Identity identity, SendWindow window, Owner owner) {
        this.thread = thread;
        this.identity = identity;
        this.window = window;
        this.owner = owner;
    }

    void open(Shuttle shuttle, Completion completion) {
        SessionOptions options = SessionOptions.of(
                SessionOptions.APPLICATIONS, NAME + "-" + UUID.randomUUID(), SessionOptions.Claim.NONE);
        submit(completion, answer -> {
            opening = answer;
            handle = shuttle.open(options, this, this);
        });
    }

    /** Makes a request, from any thread. The completion hears once: on the session's thread, while there is one. */
    void ask(BiConsumer<Session, Completion> request, Completion completion) {
        submit(completion, answer -> request.accept(requireNonNull(session), answer));
    }

    /** Runs a step on the session's thread, unless the session has ended by then. Any thread may call it. */
    void tell(Runnable step) {
        thread.execute(() -> {
            if (end == null) {
                guarded(step);
            }
        });
    }

    /**
     * Refuses later requests, and returns when the earlier ones have been answered and the session has ended. So a send
     * that fails for the close has reached nobody, unless it was held back. Call it on another thread.
     */
    void close(Refusal why) {
        tell(() -> {
            if (session == null) {
                ended(why);
            } else if (closing == null) {
                closing = why;
                session.sync(synced -> ended(why));
            }
        });
        if (!over.awaitWhileClosing()) {
            abort(why);
            over.awaitWhileClosing();
        }
    }

    /** Ends the session, after the requests so far have been made. Any thread may call it. */
    void abort(Refusal why) {
        tell(() -> ended(why));
    }

    /** Why the session has ended, if it has. Any thread may ask. */
    @Nullable
    Refusal end() {
        return end;
    }

    @Override
    public void opened(Session opened, boolean resumed) {
        session = opened;
        opening.done(null);
    }

    @Override
    public void deleted(Address address) {
        Session open = requireNonNull(session);
        if (Stream.of(Right.values()).anyMatch(right -> open.destinations().may(right, address))) {
            owner.deleted(address);
        }
    }

    @Override
    public void ended(Refusal why) {
        if (end != null) {
            return;
        }
        end = why;
        if (handle != null) {
            handle.close();
        }
        List.copyOf(unanswered).forEach(request -> request.done(why));
        owner.ended(why);
        window.end();
        over.done(null);
    }

    @Override
    public String peer() {
        return "this process";
    }

    @Override
    public Identity identity() {
        return identity;
    }

    @Override
    public String protocol() {
        return NAME;
    }

    @Override
    public void flush() {
        // Deliveries are in their inboxes already.
    }

    // A full inbox withdraws its credit instead, which stops no other inbox and no reply.
    @Override
    public boolean congested() {
        return false;
    }

    @Override
    public void holdInput(boolean hold) {
        window.hold(hold);
    }

    @Override
    public void failed(Throwable problem) {
        LOG.error("Ended a client in this process after an internal fault", problem);
        ended(new Refusal(Refusal.Reason.SHUTTING_DOWN, "the client has failed: " + problem));
    }

    private void submit(Completion completion, Consumer<Completion> request) {
        boolean willRun = thread.offer(() -> {
            if (end != null || closing != null) {
                completion.done(end == null ? closing : end);
                return;
            }
            Unanswered answer = new Unanswered(completion);
            unanswered.add(answer);
            guarded(() -> request.accept(answer));
        });
        if (!willRun) { // The thread outlives every session.
            completion.done(requireNonNull(end));
        }
    }

    private void guarded(Runnable step) {
        try {
            step.run();
        } catch (RuntimeException fault) {
            failed(fault);
        }
    }

    private final class Unanswered implements Completion {
        private final Completion completion;

        Unanswered(Completion completion) {
            this.completion = completion;
        }

        @Override
        public void done(@Nullable Refusal refusal) {
            if (unanswered.remove(this)) {
                completion.done(refusal);
            }
        }
    }
}
