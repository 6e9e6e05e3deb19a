package io.dragoman.server.access;

import io.dragoman.api.access.Authenticator;
import io.dragoman.api.access.Identity;
import io.dragoman.api.message.Bytes;
import io.dragoman.api.session.Refusal;
import java.net.InetAddress;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Finds out who a client is, for every protocol and for the admin port. Any thread may use it.
 *
 * <p>A login passes two pools. The first asks the plugins and the remembered passwords, and the second computes hashes.
 * With one, a few dozen clients that retry a wrong password would keep everyone else past the handshake's timeout.
 */
public final class Logins {
    /** For a client whose login rests on a plugin that checks logins no longer. */
    public static final Refusal VOUCHER_GONE =
            new Refusal(Refusal.Reason.NOT_ALLOWED, "the plugin that checked this login is no longer in use");

    static final long FAILURE_DELAY_MILLIS = 500;

    private static final Logger LOG = LoggerFactory.getLogger(Logins.class);
    private static final int POOL_THREADS = Math.max(1, Runtime.getRuntime().availableProcessors() / 2);
    private static final int SLOW_SECONDS = 5;
    private static final int MAX_WAITING = 50_000;
    private static final int MAX_PASSWORD_BYTES = 16 << 10;
    private static final int MAX_LOGGED_NAME_LENGTH = 100;

    /**
     * An identity or a refusal.
     *
     * @param voucher the id of the plugin that gave the identity, if one did
     */
    public record Outcome(
            @Nullable Identity identity,
            @Nullable Refusal refusal,
            @Nullable String voucher) {
        public Outcome(@Nullable Identity identity, @Nullable Refusal refusal) {
            this(identity, refusal, null);
        }

        static Outcome refused(Refusal.Reason reason, String description) {
            return new Outcome(null, new Refusal(reason, description));
        }
    }

    /** Each has a first pool of its own, so that threads which a plugin never gives back go with that plugin. */
    private record Known(Accounts accounts, Passwords passwords, LoginPool screening) {
        Known(Accounts accounts, Passwords passwords) {
            this(accounts, passwords, new LoginPool(POOL_THREADS, MAX_WAITING));
        }
    }

    private record Attempt(
            String user,
            Bytes password,
            InetAddress from,
            BooleanSupplier wanted,
            CompletableFuture<Outcome> outcome) {}

    private final LoginPool hashing = new LoginPool(POOL_THREADS, MAX_WAITING);
    private volatile Known known;

    public Logins(Accounts accounts) {
        known = new Known(accounts, new Passwords(accounts.passwords(), null));
    }

    /** Logins that start from now on are checked against these. */
    public synchronized void replace(Accounts accounts) {
        known = new Known(accounts, new Passwords(accounts.passwords(), known.passwords));
    }

    public boolean admitsAnonymous() {
        return known.accounts.policy().allowAnonymous();
    }

    /** Whether there is nobody to log in as. */
    public boolean isOpen() {
        return known.accounts.isOpen();
    }

    /** Whether a login that this plugin vouched for still counts. One that none vouched for does. */
    public boolean stands(@Nullable String voucher) {
        return voucher == null
                || !known.accounts
                        .authenticators()
                        .getOrDefault(voucher, List.of())
                        .isEmpty();
    }

    /** The client whose verified certificate has this name. */
    public Outcome certified(String name) {
        if (name.isEmpty() || name.length() > Identity.MAX_USER_LENGTH) {
            return Outcome.refused(Refusal.Reason.NOT_AUTHENTICATED, "the certificate's name is not one for a user");
        }
        return new Outcome(withRoles(known, name, Identity.Proof.CERTIFICATE), null);
    }

    /**
     * Completes on any thread, and never exceptionally.
     *
     * @param user empty if none was given, as is the password
     * @param wanted whether the client is still there, asked on another thread before any work is spent on it
     */
    public CompletableFuture<Outcome> check(String user, Bytes password, InetAddress from, BooleanSupplier wanted) {
        if (isOpen() || (user.isEmpty() && password.length() == 0)) {
            return CompletableFuture.completedFuture(
                    admitsAnonymous()
                            ? new Outcome(Identity.ANONYMOUS, null)
                            : Outcome.refused(Refusal.Reason.NOT_AUTHENTICATED, "this broker needs a login"));
        }
        CompletableFuture<Outcome> outcome = new CompletableFuture<>();
        if (user.length() > Identity.MAX_USER_LENGTH || password.length() > MAX_PASSWORD_BYTES) {
            fail(user, from, outcome);
            return outcome;
        }
        submit(known.screening, new Attempt(user, Bytes.wrap(password.toArray()), from, wanted, outcome), this::screen);
        return outcome;
    }

    private static void submit(LoginPool pool, Attempt attempt, Consumer<Attempt> step) {
        Runnable turn = () -> {
            if (attempt.wanted.getAsBoolean()) {
                step.accept(attempt);
            } else {
                attempt.outcome.complete(Outcome.refused(Refusal.Reason.NOT_AUTHENTICATED, "the client has gone"));
            }
        };
        if (!pool.offer(ClientNetworks.of(attempt.from), turn)) {
            attempt.outcome.complete(
                    Outcome.refused(Refusal.Reason.LIMIT, "too many logins are waiting. Try again later"));
        }
    }

    private void screen(Attempt attempt) {
        Outcome outcome = identifyQuickly(known, attempt.user, attempt.password);
        if (outcome == null) {
            submit(hashing, attempt, this::hash);
        } else {
            attempt.outcome.complete(outcome);
        }
    }

    private void hash(Attempt attempt) {
        Known current = known;
        if (current.passwords.isRight(attempt.user, attempt.password)) {
            attempt.outcome.complete(new Outcome(withRoles(current, attempt.user, Identity.Proof.PASSWORD), null));
        } else {
            fail(attempt.user, attempt.from, attempt.outcome);
        }
    }

    private static @Nullable Outcome identifyQuickly(Known known, String user, Bytes password) {
        for (Map.Entry<String, List<Authenticator>> plugin :
                known.accounts.authenticators().entrySet()) {
            for (Authenticator authenticator : plugin.getValue()) {
                try {
                    Identity said = ask(plugin.getKey(), authenticator, user, password);
                    if (said != null) {
                        Identity vouched =
                                new Identity(said.user(), said.roles(), Identity.Proof.PLUGIN, said.expiresAt());
                        return new Outcome(vouched, null, plugin.getKey());
                    }
                } catch (Throwable fault) {
                    // Its message might quote the password.
                    LOG.error(
                            "The plugin {} failed to check a login, with {}",
                            plugin.getKey(),
                            fault.getClass().getName());
                }
            }
        }
        return known.passwords.isPlainlyRight(user, password)
                ? new Outcome(withRoles(known, user, Identity.Proof.PASSWORD), null)
                : null;
    }

    private static @Nullable Identity ask(String plugin, Authenticator authenticator, String user, Bytes password) {
        CompletableFuture<Boolean> answered = new CompletableFuture<>();
        CompletableFuture<Boolean> unused = answered.orTimeout(SLOW_SECONDS, TimeUnit.SECONDS)
                .exceptionally(slow -> {
                    LOG.warn(
                            "The plugin {} has spent {} seconds on one login. Others wait for it",
                            plugin,
                            SLOW_SECONDS);
                    return false;
                });
        try {
            return authenticator.authenticate(user, password).orElse(null);
        } finally {
            answered.complete(true);
        }
    }

    private static Identity withRoles(Known known, String user, Identity.Proof proof) {
        return known.accounts
                .policy()
                .permissionsOf(new Identity(user, Set.of(), proof, 0))
                .identity();
    }

    // A name that is nobody's is often a password or a token in the wrong field, so it stays out of the log.
    private void fail(String user, InetAddress from, CompletableFuture<Outcome> outcome) {
        String shown = known.accounts.policy().rolesByUser().containsKey(user)
                ? '"' + user.substring(0, Math.min(user.length(), MAX_LOGGED_NAME_LENGTH)) + '"'
                : "an unknown user";
        LOG.warn("Failed login from {} as {}", from.getHostAddress(), shown);
        Outcome wrong = Outcome.refused(Refusal.Reason.NOT_AUTHENTICATED, "the user name or password is wrong");
        CompletableFuture.delayedExecutor(FAILURE_DELAY_MILLIS, TimeUnit.MILLISECONDS, Runnable::run)
                .execute(() -> outcome.complete(wrong));
    }
}
