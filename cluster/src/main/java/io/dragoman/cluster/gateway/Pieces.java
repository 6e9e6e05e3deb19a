package io.dragoman.cluster.gateway;

import static java.util.Objects.requireNonNull;

import io.dragoman.api.message.Dialect;
import io.dragoman.api.session.SessionOptions;
import io.dragoman.cluster.relay.Command;
import io.dragoman.cluster.relay.Notice;
import io.dragoman.kernel.link.Wire;
import io.dragoman.kernel.partition.Lineage;
import io.dragoman.kernel.partition.Partitioning;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Opens a session's legs. Its home leg claims the client id and keeps the parting message. If the session outlives its
 * connection, each other leg is a piece that does so too, and the home remembers which there are: a piece is stored first,
 * then noted at home, and only then used. Confined to the connection's thread.
 */
final class Pieces {
    private final Itinerary itinerary;
    private final Wire wire;
    private final @Nullable String dialect;
    private final int home;
    private final Set<Integer> noted = new TreeSet<>();
    private SessionOptions options;
    private long generation;
    private boolean lasts;
    private boolean resumed;
    private boolean whole = true;
    private @Nullable Runnable whenGathered;
    private @Nullable Exchange opening;

    Pieces(Itinerary itinerary, SessionOptions asked, Wire wire, @Nullable Dialect dialect) {
        this.itinerary = itinerary;
        this.wire = wire;
        this.dialect = dialect == null ? null : dialect.name();
        Partitioning partitioning = itinerary.gateway().partitioning();
        options = asked.withWindow(Math.min(asked.window(), SessionOptions.MAX_WINDOW / partitioning.count()));
        home = claims()
                ? partitioning.ofSession(asked.namespace(), wire.identity().user(), asked.clientId())
                : itinerary.gateway().nearestPartition();
    }

    int home() {
        return home;
    }

    /** The plugin hears whether the session was resumed before it hears anything else. */
    void open(Consumer<Boolean> toPlugin) {
        itinerary.submit(List.of(), Exchange.Pace.BARRIER, 0, exchange -> {
            opening = exchange;
            openHome(() -> {
                opening = null;
                exchange.finish(() -> toPlugin.accept(resumed));
            });
        });
    }

    Command.Open openingIn(int partition) {
        SessionOptions terms = options;
        if (partition != home) {
            terms = SessionOptions.of(
                            options.namespace(),
                            options.clientId(),
                            lasts || noted.contains(partition)
                                    ? SessionOptions.Claim.TAKE_OVER
                                    : SessionOptions.Claim.NONE)
                    .withWindow(options.window());
            // A piece that a predecessor left is replaced by one that goes with its leg.
            boolean stays = lasts && (resumed || !noted.contains(partition));
            terms = stays ? terms.withResume(true).withExpiry(ofPiece(options.expiry())) : terms;
        }
        return new Command.Open(
                partition,
                terms,
                partition == home ? 0 : generation,
                wire.identity(),
                wire.peer(),
                wire.protocol(),
                dialect);
    }

    void opened(Leg leg, Notice.Opened opened) {
        leg.lastAnswered = opening;
        boolean isHome = leg.partition == home;
        if (isHome && opening != null) {
            generation = Math.max(1, opened.lineage().generation());
            resumed = opened.resumed();
            lasts = resumed || !options.expiry().isZero();
            noted.addAll(opened.lineage().pieces());
        }
        // While the session opens, losing any leg must end it.
        leg.holds += (isHome ? claims() : lasts || opening != null) ? 1 : 0;
        if (opening != null) {
            whole &= opened.resumed();
            itinerary.admit(leg);
            if (itinerary.reach(List.copyOf(noted))) {
                requireNonNull(whenGathered).run();
            }
        } else if (lasts && noted.add(leg.partition)) {
            note(() -> itinerary.admit(leg));
        } else {
            itinerary.admit(leg);
        }
    }

    void changeExpiry(Duration expiry) {
        Duration bounded = Collections.min(List.of(expiry, SessionOptions.FOREVER));
        List<Integer> partitions = itinerary.partitions();
        itinerary.inOrder(partitions, () -> {
            options = lasts ? options.withExpiry(bounded) : options;
            partitions.forEach(partition -> itinerary
                    .leg(partition)
                    .tell(new Command.ChangeExpiry(partition == home ? bounded : ofPiece(bounded))));
        });
    }

    private void openHome(Runnable then) {
        whenGathered = () -> gathered(then);
        itinerary.reach(List.of(home));
    }

    private void gathered(Runnable then) {
        if (noted.isEmpty() || (resumed && whole)) {
            then.run();
            return;
        }
        noted.forEach(partition -> itinerary.drop(itinerary.leg(partition)));
        noted.clear();
        if (resumed) {
            // A piece has expired, or been deleted. A client must not take the rest for its whole session.
            itinerary.leg(home).tell(new Command.CancelParting());
            itinerary.drop(itinerary.leg(home));
            options = options.withResume(false);
            openHome(then);
        } else {
            note(then);
        }
    }

    /** It goes ahead of the client's requests, which may be waiting for it. */
    private void note(Runnable then) {
        Exchange aside = new Exchange(itinerary, 0, List.of(), Exchange.Pace.UNORDERED, 0, unused -> {});
        aside.ask(List.of(home), new Command.NotePieces(List.copyOf(noted)), answers -> then.run());
    }

    private boolean claims() {
        return options.claim() != SessionOptions.Claim.NONE;
    }

    private static Duration ofPiece(Duration expiry) {
        return expiry.isZero() || expiry.compareTo(SessionOptions.FOREVER) >= 0 ? expiry : expiry.plus(Lineage.GRACE);
    }
}
