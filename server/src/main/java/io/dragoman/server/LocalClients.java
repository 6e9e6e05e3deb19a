package io.dragoman.server;

import io.dragoman.api.access.Identity;
import io.dragoman.api.session.Refusal;
import io.dragoman.kernel.link.Shuttle;
import io.dragoman.server.config.Limits;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * One broker's clients in its own process. Their sessions share one thread, which is to the kernel what a network thread
 * is, and runs none of the program's code. Any thread may use it.
 */
final class LocalClients {
    private static final Refusal CLOSED = new Refusal(Refusal.Reason.SHUTTING_DOWN, "the broker is closed");

    private final SerialThread sessionThread;
    private final Shuttle shuttle;
    private final Limits limits;
    private final CompletableFuture<Throwable> failure;
    private final Set<LocalClient> open = new LinkedHashSet<>();
    private @Nullable Refusal over;

    @SuppressWarnings("FutureReturnValueIgnored") // Failing the clients cannot fail.
    LocalClients(SerialThread sessionThread, Shuttle shuttle, Limits limits, CompletableFuture<Throwable> failure) {
        this.sessionThread = sessionThread;
        this.shuttle = shuttle;
        this.limits = limits;
        this.failure = failure;
        failure.thenAccept(this::fail);
    }

    Client connect(Identity identity) throws InterruptedException {
        LocalClient client = new LocalClient(sessionThread, identity, limits.maxMessageBytes(), this::forget);
        synchronized (this) {
            if (over != null) {
                throw new RefusedException(over);
            }
            open.add(client);
        }
        try {
            client.open(shuttle);
            return client;
        } catch (InterruptedException | RefusedException unopened) {
            client.close();
            throw unopened;
        }
    }

    void close() {
        // The program may hear of a failure, and close the broker, before the clients have heard.
        Refusal why = failure.isDone() ? failedBy(failure.join()) : CLOSED;
        refuseMore(why).forEach(client -> client.close(why));
    }

    // A kernel that has failed answers nothing, so nobody may be left to wait for it.
    private void fail(Throwable cause) {
        Refusal why = failedBy(cause);
        refuseMore(why).forEach(client -> client.abort(why));
    }

    private static Refusal failedBy(Throwable cause) {
        return new Refusal(Refusal.Reason.SHUTTING_DOWN, "the broker has failed: " + cause.getMessage());
    }

    private synchronized List<LocalClient> refuseMore(Refusal why) {
        over = over == null ? why : over;
        return List.copyOf(open);
    }

    private synchronized void forget(LocalClient client) {
        open.remove(client);
    }
}
