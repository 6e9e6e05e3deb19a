package io.dragoman.kernel.session;

import io.dragoman.api.session.SessionListener;
import io.dragoman.api.session.SessionOptions;
import io.dragoman.kernel.link.SessionHandle;
import io.dragoman.kernel.link.Shuttle;
import io.dragoman.kernel.link.Wire;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;

/**
 * Carries batches between one network thread and the kernel's, which may be the same thread.
 *
 * <p>Requests leave by a task that the first of them submits. An event loop runs that only after it has read from all
 * its ready sockets, so the batches grow with the load and need no timer. A list is handed over whole and never shared.
 */
final class Courier implements Shuttle {
    private final Executor networkThread;
    private final Turns turns;
    private final Sessions sessions;
    private final long maxUnansweredBytes;

    // The network thread's.
    private List<Addressed> requests = new ArrayList<>();
    private final List<SessionProxy> touched = new ArrayList<>();
    private long unansweredBytes;

    // The kernel thread's.
    private List<Answer> answers = new ArrayList<>();
 private int usualAnswers;

    Courier(Executor networkThread, Turns turns, Sessions sessions, long maxUnansweredBytes) {
        this.networkThread = networkThread;
        this.turns = turns;
        this.sessions = sessions;
        this.maxUnansweredBytes = maxUnansweredBytes;
    }

    @Override
    public SessionHandle open(SessionOptions options, SessionListener listener, Wire wire) {
        SessionProxy proxy = new SessionProxy(this, listener, wire);
        proxy.post(new Request.Open(options));
        return proxy;
    }

    /** The kernel's side of a connection. It is made here, and from then on touched on the kernel's thread alone. */
    Client newClient(SessionProxy proxy, String peer) {
        return new Client(sessions, this, proxy, peer);
    }

    void post(Client client, Request request) {
        if (requests.isEmpty()) {
            networkThread.execute(this::sendRequests);
        }
        requests.add(new Addressed(client, request));
    }

    void countUnanswered(long bytes) {
        unansweredBytes += bytes;
    }

    /** Whether this thread's connections together have too much waiting for the kernel. */
    boolean isOverloaded() {
        return unansweredBytes > maxUnansweredBytes;
    }

    /** On the kernel's thread. The answer leaves when the turn ends. */
    void answer(Answer answer) {
        if (answers.isEmpty()) {
            sessions.sendAtEndOfTurn(this);
        }
        answers.add(answer);
    }

    /** On the kernel's thread. */
    void sendAnswers() {
        List<Answer> batch = answers;
        // A small batch between two large ones must not make the next grow step by step.
 usualAnswers = Math.max(batch.size(), usualAnswers - usualAnswers / 8 - 1); answers = new ArrayList<>(usualAnswers);
        networkThread.execute(() -> receive(batch));
    }

    private void sendRequests() {
        List<Addressed> batch = requests;
        requests = new ArrayList<>(batch.size());
        turns.execute(() -> {
            for (Addressed each : batch) {
                each.client.handle(each.request);
                turns.betweenRequests();
            }
        });
    }

    private void receive(List<Answer> batch) {
        for (Answer answer : batch) {
            if (answer.proxy().receive(answer)) {
                touched.add(answer.proxy());
            }
        }
        touched.forEach(SessionProxy::endBatch);
        touched.clear();
    }

    private record Addressed(Client client, Request request) {}
}
