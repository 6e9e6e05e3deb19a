package io.dragoman.server.access;

import io.dragoman.admin.Operators;
import io.dragoman.api.access.Identity;
import io.dragoman.api.message.Bytes;
import java.net.InetAddress;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;

/** Lets the admin port use the logins of the listeners. */
public record AdminLogins(Logins logins) implements Operators {
    @Override
    public boolean areRequired() {
        return !logins.isOpen();
    }

    @Override
    public CompletableFuture<Optional<Identity>> check(
            String user, Bytes password, InetAddress from, BooleanSupplier wanted) {
        return logins.check(user, password, from, wanted)
                .thenApply(outcome ->
                        Optional.ofNullable(outcome.identity()).filter(identity -> logins.stands(outcome.voucher())));
    }
}
