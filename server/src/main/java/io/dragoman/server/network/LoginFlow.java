package io.dragoman.server.network;

import io.dragoman.api.access.Identity;
import io.dragoman.api.message.Bytes;
import io.dragoman.api.session.Completion;
import io.dragoman.api.session.Refusal;
import io.dragoman.server.access.Logins;
import io.netty.channel.Channel;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import org.jspecify.annotations.Nullable;

/** One connection's logins, and who it is after the last that succeeded. Confined to the channel's event loop. */
final class LoginFlow {
    private final Logins logins;
    private final Channel channel;
    private final Transport transport;
    private final OpenConnection entry;
    private Identity identity = Identity.ANONYMOUS;
    private @Nullable String voucher;

    LoginFlow(Logins logins, Channel channel, Transport transport, OpenConnection entry) {
        this.logins = logins;
        this.channel = channel;
        this.transport = transport;
        this.entry = entry;
    }

    Identity identity() {
        return identity;
    }

    @Nullable
    String user() {
        return identity.isAnonymous() ? null : identity.user();
    }

    /** Whether a plugin vouched for the client that checks logins no longer. */
    boolean hasLostItsVoucher() {
        return !logins.stands(voucher);
    }

    /** Completes on the event loop, and never at once. */
    @SuppressWarnings("FutureReturnValueIgnored") // A check never fails.
    void start(@Nullable String user, @Nullable Bytes password, Completion completion) {
        check(user == null ? "" : user, password == null ? Bytes.EMPTY : password)
                .thenAccept(outcome -> {
                    try {
                        channel.eventLoop().execute(() -> finish(outcome, completion));
                    } catch (RejectedExecutionException brokerHasStopped) {
                        // Its connections have gone with it.
                    }
                });
    }

    private CompletableFuture<Logins.Outcome> check(String user, Bytes password) {
        if (transport.needsTls()) {
            Refusal refusal = new Refusal(Refusal.Reason.NOT_ALLOWED, "start TLS before logging in");
            return CompletableFuture.completedFuture(new Logins.Outcome(null, refusal));
        }
        String certified = transport.certificateName();
        if (certified != null) {
            return CompletableFuture.completedFuture(logins.certified(certified));
        }
        InetSocketAddress client = transport.clientAddress();
        InetAddress from = client == null ? InetAddress.getLoopbackAddress() : client.getAddress();
        return logins.check(user, password, from, channel::isActive);
    }

    private void finish(Logins.Outcome outcome, Completion completion) {
        Identity proven = outcome.identity();
        if (!logins.stands(outcome.voucher())) { // It went while it was being asked.
            completion.done(Logins.VOUCHER_GONE);
            return;
        }
        if (proven != null) {
            identity = proven;
            voucher = outcome.voucher();
            entry.loggedInAs(user());
        }
        completion.done(outcome.refusal());
    }
}
