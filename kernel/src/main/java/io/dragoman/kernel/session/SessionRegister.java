package io.dragoman.kernel.session;

import static java.util.Objects.requireNonNull;

import io.dragoman.api.session.Refusal;
import io.dragoman.kernel.destination.ClientName;
import io.dragoman.kernel.destination.Destinations;
import io.dragoman.kernel.feed.Feed;
import io.dragoman.kernel.limit.FirstFew;
import io.dragoman.kernel.partition.Share;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The sessions, as operators see and end them. It borrows the collections of {@link Sessions}, on the kernel's thread. */
public final class SessionRegister {
    /** That of a listing. */
    public static final Comparator<ClientName> ORDER = Comparator.comparing(ClientName::id)
            .thenComparing(ClientName::namespace)
            .thenComparing(ClientName::user);

    private final Destinations destinations;
    private final Map<ClientName, SessionState> byName;
    private final Set<Client> connected;

    /**
     * One session that holds a client id.
     *
     * @param waiting the unacknowledged messages of its own subscriptions
     * @param endsAt 0 while it is connected, or if it never expires
     */
    public record Status(
            ClientName name, boolean connected, boolean durable, int subscriptions, long waiting, long endsAt) {}

    SessionRegister(Destinations destinations, Map<ClientName, SessionState> byName, Set<Client> connected) {
        this.destinations = destinations;
        this.byName = byName;
        this.connected = connected;
    }

    /** The first sessions after this name whose client ids pass the test, of those whose home is this partition. */
    public List<Status> list(@Nullable ClientName after, Predicate<String> ids, int limit) {
        FirstFew<ClientName> page = new FirstFew<>(ORDER, limit);
        byName.keySet().stream()
                .filter(name -> (after == null || ORDER.compare(name, after) > 0) && ids.test(name.id()))
                .filter(this::isHome)
                .forEach(page);
        return page.list().stream()
                .map(name -> status(requireNonNull(byName.get(name)), SessionSubscriptions::count))
                .toList();
    }

    /** What those of these sessions whose home is elsewhere have here, less the subscriptions that their home has too. */
    public List<Status> piecesOf(Set<ClientName> names) {
        // A piece that goes with its connection holds no client id.
        Stream<SessionState> present = connected.stream()
                .filter(client -> client.follows() != 0)
                .map(Client::session)
                .filter(piece -> names.contains(piece.name()));
        return Stream.concat(names.stream().map(byName::get).filter(Objects::nonNull), present)
                .filter(piece -> !isHome(piece.name()))
                .distinct()
                .map(piece -> status(piece, SessionSubscriptions::countOwn))
                .toList();
    }

    /** The durable session whose own subscriptions fill this feed. */
    public Optional<ClientName> durableOwnerOf(Feed feed) {
        return byName.values().stream()
                .filter(session -> {
                    SessionSubscriptions subscriptions = session.subscriptionsIfAny();
                    return session.isDurable() && subscriptions != null && subscriptions.isInbox(feed);
                })
                .map(SessionState::name)
                .findAny();
    }

    /** Ends a session and its connection, and says whether there was one. */
    public boolean delete(ClientName name) {
        SessionState session = byName.get(name);
        if (session != null) {
            end(session, new Refusal(Refusal.Reason.DELETED, "an operator deleted the session"));
        }
        return session != null;
    }

    /** A session's own subscriptions share one feed, so deleting that ends the session. */
    public void deleteSubscription(Feed feed) {
        Refusal why = new Refusal(Refusal.Reason.DELETED, "an operator deleted the subscription");
        Set<SessionState> all = new LinkedHashSet<>(byName.values());
        connected.forEach(client -> all.add(client.session()));
        for (SessionState session : all) {
            SessionSubscriptions subscriptions = session.subscriptionsIfAny();
            Client client = session.client();
            if (subscriptions != null && subscriptions.isInbox(feed)) {
                end(session, why);
            } else if (subscriptions != null && subscriptions.removeAll(feed) && client != null) {
                client.end(why);
            }
        }
        destinations.removeSubscription(feed, why);
    }

    /** The policies have changed, and with them how long a session that is away may last. */
    public void rulesChanged() {
        byName.values().stream().filter(session -> session.client() == null).forEach(SessionState::startCountdown);
    }

    private void end(SessionState session, Refusal why) {
        Client client = session.client();
        if (client != null) {
            client.end(why);
        }
        // One that does not outlive its connection has ended with it.
        if (byName.get(session.name()) == session) {
            session.end();
        }
    }

    private boolean isHome(ClientName name) {
        Share share = destinations.share();
        return share.isWhole()
                || share.partitioning().ofSession(name.namespace(), name.user(), name.id()) == share.index();
    }

    private static Status status(SessionState session, ToIntFunction<SessionSubscriptions> count) {
        SessionSubscriptions subscriptions = session.subscriptionsIfAny();
        return new Status(
                session.name(),
                session.client() != null,
                session.isDurable(),
                subscriptions == null ? 0 : count.applyAsInt(subscriptions),
                subscriptions == null ? 0 : subscriptions.inboxSize(),
                session.endsAt());
    }
}
