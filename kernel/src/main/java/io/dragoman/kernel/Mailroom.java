package io.dragoman.kernel;

import static java.util.Objects.requireNonNull;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.Message;
import io.dragoman.api.session.Refusal;
import io.dragoman.kernel.backlog.Entry;
import io.dragoman.kernel.backlog.Lane;
import io.dragoman.kernel.backlog.Selection;
import io.dragoman.kernel.destination.Clearance;
import io.dragoman.kernel.destination.Destinations;
import io.dragoman.kernel.destination.Plan;
import io.dragoman.kernel.feed.Facilities;
import io.dragoman.kernel.feed.Feed;
import io.dragoman.kernel.journal.Journal;
import io.dragoman.kernel.limit.FirstFew;
import io.dragoman.kernel.limit.Refused;
import io.dragoman.kernel.selector.Selector;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What operators may do with messages, from any thread. Answers complete on the kernel's thread, those to a change once it
 * is on disk. Each may fail with {@link Refused}, whose reason is NOT_FOUND for a queue that does not exist.
 */
public final class Mailroom {
    private static final long MAX_PAGE_BYTES = 16 << 20;
    private static final long SEARCH_MILLIS = 2000;
    private static final long MOVE_MILLIS = 15_000;

    private final Errands errands;
    private final Facilities facilities;
    private final Destinations destinations;

    /** Where a message stands in its queue. It stays the same across restarts. */
    public record Place(int priority, long id) {
        static Place of(Entry entry) {
            return new Place(Lane.priority(entry.lane()), entry.id());
        }

        int lane() {
            return Lane.ofPriority(priority);
        }
    }

    /** A message that waits, and how often its delivery has failed. */
    public record Shown(Place place, int failures, Message message) {
        static Shown of(Entry entry) {
            return new Shown(Place.of(entry), entry.failures(), requireNonNull(entry.message()));
        }
    }

    /** Some of a queue's messages, and the place to go on from; null at the end. */
    public record Browsed(List<Shown> messages, @Nullable Place next) {}

    /** Which messages to move: those at these places, or else any, that match the selector. */
    public record Choice(
            @Nullable List<Place> places, @Nullable Selector selector, long limit) {}

    /**
     * What came of a move.
     *
     * @param reason why the first of the skipped messages stayed
     * @param done false if time ran out first
     */
    public record Moved(long moved, long skipped, @Nullable String reason, boolean done) {}

    Mailroom(Errands errands) {
        this.errands = errands;
        facilities = errands.facilities();
        destinations = errands.destinations();
    }

    /** It is refused, not held back, if a queue or the store is full. */
    public CompletableFuture<Address> send(Message message) {
        return errands.change(() -> {
            Plan plan = destinations.planner().plan(message, Clearance.FULL);
            plan.requireTransformed();
            plan.requireRoomNow();
            if (plan.waitsForStore()) {
                throw new Refused(Refusal.Reason.LIMIT, "the store is full");
            }
            destinations
                    .router()
                    .deliver(plan.sentBy(facilities.traffic().party("http", "operator", null)), null, false);
            return message.address();
        });
    }

    /** A page is cut short where it would be too large, or take too long to find. */
    public CompletableFuture<Browsed> browse(
            String queue, @Nullable Place after, @Nullable Selector selector, int limit) {
        return errands.start(answer -> {
            Browser browser = new Browser(selector, limit, after);
            new QueueWalk(
                            errands,
                            require(queue),
                            browser,
                            errands::inNextTurn,
                            atEnd -> answer.complete(new Browsed(browser.found, atEnd ? null : browser.last)))
                    .startAfter(after);
        });
    }

    public CompletableFuture<Optional<Shown>> find(String queue, Place place) {
        return errands.start(answer -> {
            Browser browser = new Browser(null, 1, null);
            new QueueWalk(
                            errands,
                            require(queue),
                            browser,
                            errands::inNextTurn,
                            atEnd -> answer.complete(browser.found.stream().findFirst()))
                    .startAt(List.of(place));
        });
    }

    /** Says whether a message was waiting there. */
    public CompletableFuture<Boolean> delete(String name, Place place) {
        return errands.change(() -> {
            Feed queue = require(name);
            Entry entry = queue.backlog().find(place.lane(), place.id());
            if (entry == null || !entry.isWaiting()) {
                return false;
            }
            queue.fates().discard(entry, "deleted by an operator");
            return true;
        });
    }

    /** A crash leaves each message in exactly one of the two places. */
    public CompletableFuture<Moved> move(String queue, Choice choice, Address to) {
        return errands.start(answer -> new Mover(require(queue), choice, to).start(answer));
    }

    /** Like {@link #move}, but each dead letter goes back to where it was given up. */
    public CompletableFuture<Moved> retry(String queue, Choice choice) {
        return errands.start(answer -> new Mover(require(queue), choice, null).start(answer));
    }

    /** The retained values of the first topics after this name that pass the test. The page may be cut short. */
    public CompletableFuture<Browsed> retained(@Nullable String after, Predicate<String> names, int limit) {
        return errands.start(answer -> {
            FirstFew<Address> topics = new FirstFew<>(Comparator.comparing(Address::name), limit + 1);
            destinations.retained().forEachTopic(topic -> {
                if ((after == null || topic.name().compareTo(after) > 0) && names.test(topic.name())) {
                    topics.accept(topic);
                }
            });
            loadRetained(topics.list(), limit, answer);
        });
    }

    public CompletableFuture<Optional<Shown>> retained(Address topic) {
        return errands.<Browsed>start(answer -> loadRetained(List.of(topic), 1, answer))
                .thenApply(page -> page.messages().stream().findFirst());
    }

    /** Says whether the topic had one. */
    public CompletableFuture<Boolean> clearRetained(Address topic) {
        return errands.change(() -> {
            boolean had = destinations.retained().has(topic);
            destinations.retained().clear(topic);
            return had;
        });
    }

    private void loadRetained(List<Address> topics, int limit, CompletableFuture<Browsed> answer) {
        Deque<Address> left = new ArrayDeque<>(topics);
        Consumer<Selection> choose = selection -> {
            boolean room = true;
            while (room && !left.isEmpty() && topics.size() - left.size() < limit) {
                Entry entry = destinations.retained().find(left.remove());
                room = entry == null || selection.add(entry);
            }
        };
        facilities.storage().loader().load(Integer.MAX_VALUE, choose, loaded -> {
            if (loaded.isEmpty() && !left.isEmpty()) {
                // All were replaced while they were being read.
                loadRetained(List.copyOf(left), limit, answer);
            } else {
                answer.complete(new Browsed(
                        loaded.stream().map(Shown::of).toList(),
                        left.isEmpty() ? null : Place.of(loaded.get(loaded.size() - 1))));
            }
        });
    }

    private Feed require(String name) {
        Feed queue = destinations.queues().find(name);
        if (queue == null) {
            throw new Refused(Refusal.Reason.NOT_FOUND, "there is no " + Address.Kind.QUEUE.scheme() + name);
        }
        return queue;
    }

    private static boolean selects(@Nullable Selector selector, Entry entry) {
        return selector == null || selector.matches(requireNonNull(entry.message()));
    }

    private final class Browser implements Predicate<Entry> {
        final List<Shown> found = new ArrayList<>();

        @Nullable
        Place last;

        private final @Nullable Selector selector;
        private final int limit;
        private final long deadline = facilities.timers().now() + SEARCH_MILLIS;
        private long bytes;
        private boolean advanced;

        Browser(@Nullable Selector selector, int limit, @Nullable Place after) {
            this.selector = selector;
            this.limit = limit;
            last = after;
        }

        // It stops at the first entry that it does not take, so a page has a next only if something follows.
        @Override
        public boolean test(Entry entry) {
            if (found.size() == limit
                    || bytes > MAX_PAGE_BYTES
                    || (advanced && facilities.timers().now() > deadline)) {
                return false;
            }
            advanced = true;
            last = Place.of(entry);
            if (selects(selector, entry)) {
                found.add(Shown.of(entry));
                bytes += requireNonNull(entry.message()).footprint();
            }
            return true;
        }
    }

    private final class Mover implements Predicate<Entry> {
        private final Feed queue;
        private final Choice choice;
        private final @Nullable Address to;
        private final long deadline = facilities.timers().now() + MOVE_MILLIS;
        private long moved;
        private long skipped;
        private @Nullable String reason;

        Mover(Feed queue, Choice choice, @Nullable Address to) {
            this.queue = queue;
            this.choice = choice;
            this.to = to;
        }

        // Waiting for the disk between steps keeps a long move from filling memory.
        void start(CompletableFuture<Moved> answer) {
            Journal journal = facilities.journal();
            QueueWalk walk = new QueueWalk(
                    errands,
                    queue,
                    this,
                    step -> journal.afterSync(() -> errands.inNextTurn(step)),
                    atEnd -> journal.afterSync(
                            () -> answer.complete(new Moved(moved, skipped, reason, atEnd || moved == choice.limit))));
            if (choice.places == null) {
                walk.startAfter(null);
            } else {
                walk.startAt(choice.places);
            }
        }

        @Override
        public boolean test(Entry entry) {
            if (selects(choice.selector, entry)) {
                try {
                    if (to == null) {
                        destinations.router().retry(queue, entry);
                    } else {
                        destinations.router().move(queue, entry, to);
                    }
                    moved++;
                } catch (Refused refused) {
                    reason = skipped++ == 0 ? refused.getMessage() : reason;
                }
            }
            return moved < choice.limit && facilities.timers().now() <= deadline;
        }
    }
}
