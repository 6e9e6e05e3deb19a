package io.dragoman.kernel.session;

import io.dragoman.api.access.Identity;
import io.dragoman.api.message.Address;
import io.dragoman.api.session.Refusal;
import io.dragoman.kernel.access.AccessPolicy;
import io.dragoman.kernel.limit.ClientLimits;
import io.dragoman.kernel.limit.Refused;
import io.dragoman.kernel.time.Timers;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The policy and the limits in force, and what they make it necessary to remember. Confined to the kernel's thread. */
final class Admission {
    private static final long RESERVED_MILLIS = 10 * 60_000;
    private static final int MAX_RESERVED_PER_USER = 256;

    private final Timers timers;
    private final ClientLimits limits;
    // Network threads read it too.
    private volatile AccessPolicy policy;

    private Map<Object, Integer> sentThisSecond = new HashMap<>();
    private long second;

    // Names are kept as digests, since a client chooses their length.
    private final Map<UUID, String> reservedFor = new HashMap<>();
    private final Map<String, Reservations> reservationsByUser = new HashMap<>();

    Admission(Timers timers, AccessPolicy policy, ClientLimits limits) {
        this.timers = timers;
        this.policy = policy;
        this.limits = limits;
    }

    /** Any thread may ask. */
    ClientLimits limits() {
        return limits;
    }

    /** Any thread may ask, and then owns the answer. */
    Gatekeeper gatekeeperOf(Identity identity) {
        return new Gatekeeper(policy.permissionsOf(identity), limits);
    }

    /** Whether whoever is let in may do anything. */
    boolean allowsAll() {
        return policy.rules().isEmpty() && policy.authorizers().isEmpty();
    }

    void replace(AccessPolicy next) {
        policy = next;
    }

    /** Counts a send against its user's rate, or against its connection's if it has no user. */
    void countSend(Identity sender, Client connection) {
        if (limits.publishRate() == 0) {
            return;
        }
        if (timers.now() / 1000 != second) {
            second = timers.now() / 1000;
            sentThisSecond = new HashMap<>();
        }
        int sent = sentThisSecond.merge(sender.isAnonymous() ? connection : sender.user(), 1, Integer::sum);
        ClientLimits.require(sent, limits.publishRate(), "messages a second for each user", "max_publish_rate");
    }

    /** Keeps the name of a temporary destination that has gone from other users, who would get its late replies. */
    void reserve(Address temporary, Identity owner) {
        if (owner.isAnonymous()) {
            return;
        }
        UUID name = digest(temporary);
        if (reservedFor.putIfAbsent(name, owner.user()) == null) {
            reservationsByUser.computeIfAbsent(owner.user(), Reservations::new).add(name);
        }
    }

    void requireUnreserved(Address temporary, Identity creator) {
        String owner = reservedFor.isEmpty() ? null : reservedFor.get(digest(temporary));
        if (owner != null && !owner.equals(creator.user())) {
            throw new Refused(Refusal.Reason.NOT_ALLOWED, temporary + " was another user's");
        }
    }

    private static UUID digest(Address address) {
        return UUID.nameUUIDFromBytes(address.toString().getBytes(StandardCharsets.UTF_8));
    }

    /** One user's, so that nobody can crowd out another's. They go together, a while after the last was made. */
    private final class Reservations {
        private final String user;
        private final Deque<UUID> names = new ArrayDeque<>(2);
        private Timers.@Nullable Timer timer;

        Reservations(String user) {
            this.user = user;
        }

        void add(UUID name) {
            if (names.size() == MAX_RESERVED_PER_USER) {
                reservedFor.remove(names.remove());
            }
            names.add(name);
            if (timer != null) {
                timer.cancel();
            }
            timer = timers.after(RESERVED_MILLIS, () -> {
                names.forEach(reservedFor::remove);
                reservationsByUser.remove(user);
            });
        }
    }
}
