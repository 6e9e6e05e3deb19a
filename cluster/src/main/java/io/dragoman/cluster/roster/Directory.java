package io.dragoman.cluster.roster;

import io.dragoman.cluster.net.Query;
import io.dragoman.cluster.net.Switchboard;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps this node's {@link View} by polling the others twice a second, and whenever one says that it has news. It decides
 * nothing: a stale view only sends a request to a node that then turns it down.
 *
 * <p>Any thread may use it. Its state is confined to the thread that it is given, on which listeners are called too.
 */
public final class Directory {
    private static final Logger LOG = LoggerFactory.getLogger(Directory.class);
    private static final long POLL_MILLIS = 500;
    private static final long STARTING_NANOS = TimeUnit.SECONDS.toNanos(10);

    private final Membership membership;
    private final Switchboard switchboard;
    private final LongSupplier sentBytes;
    private final ScheduledExecutorService thread;
    private final Consumer<Throwable> onFailure;
    private final List<Consumer<View>> listeners = new CopyOnWriteArrayList<>();
    private final Map<Integer, Lead> ownLeads = new ConcurrentHashMap<>();
    private final Map<String, Status> statuses = new HashMap<>();
    // The nodes whose answer is awaited, and whether each is then to be polled again.
    private final Map<String, Boolean> polled = new HashMap<>();
    private final long startedNanos = System.nanoTime();
    private volatile View view = View.UNKNOWN;

    record Poll(long rosterVersion) implements Query<Polled> {
        @Override
        public boolean isUrgent() {
            return true;
        }
    }

    record Polled(Status status, @Nullable Roster newer) {}

    record News(String node) implements Query<Boolean> {
        @Override
        public boolean isUrgent() {
            return true;
        }
    }

    public Directory(
            Membership membership,
            Switchboard switchboard,
            LongSupplier sentBytes,
            ScheduledExecutorService thread,
            Consumer<Throwable> onFailure) {
        this.membership = membership;
        this.switchboard = switchboard;
        this.sentBytes = sentBytes;
        this.thread = thread;
        this.onFailure = onFailure;
        switchboard.answer(
                Poll.class,
                poll -> CompletableFuture.completedFuture(
                        new Polled(ownStatus(), rosterVersion() > poll.rosterVersion ? membership.roster() : null)));
        switchboard.answer(News.class, news -> {
            inTurn(() -> poll(news.node));
            return CompletableFuture.completedFuture(true);
        });
    }

    public void start() {
        ScheduledFuture<?> unused =
                thread.scheduleWithFixedDelay(() -> inTurn(this::pollAll), 0, POLL_MILLIS, TimeUnit.MILLISECONDS);
        announce();
    }

    public View view() {
        return view;
    }

    /** The listener hears when a leader, the roster or the node's health changes. */
    public void listen(Consumer<View> listener) {
        listeners.add(listener);
    }

    /** Says how this node leads a group, or with null that it does not. */
    public void report(int group, @Nullable Lead lead) {
        Lead before = lead == null ? ownLeads.remove(group) : ownLeads.put(group, lead);
        if ((before != null && before.serving()) != (lead != null && lead.serving())) {
            announce();
        }
    }

    /** This node has news for the others. */
    public void announce() {
        inTurn(() -> {
            refresh();
            for (String node : membership.others()) {
                CompletableFuture<Boolean> unused = switchboard.ask(node, new News(membership.name()));
            }
        });
    }

    private void pollAll() throws IOException {
        statuses.keySet().retainAll(membership.others());
        membership.others().stream().filter(node -> !polled.containsKey(node)).forEach(this::poll);
        refresh();
    }

    private void poll(String node) {
        if (polled.put(node, polled.containsKey(node)) == null) {
            CompletableFuture<?> unused = switchboard
                    .ask(node, new Poll(rosterVersion()))
                    .whenComplete((answer, failure) -> inTurn(() -> heard(node, answer)));
        }
    }

    private void heard(String node, @Nullable Polled answer) throws IOException {
        Status before = answer == null ? statuses.remove(node) : statuses.put(node, answer.status);
        if ((before == null) != (answer == null)) {
            LOG.info(answer == null ? "The node {} is out of reach" : "The node {} is within reach", node);
        }
        if (answer != null && answer.newer != null) {
            membership.adopt(answer.newer);
        }
        refresh();
        if (Boolean.TRUE.equals(polled.remove(node))) {
            poll(node);
        }
    }

    private void refresh() throws IOException {
        Map<String, Status> all = new HashMap<>(statuses);
        all.put(membership.name(), ownStatus());
        membership.foundIfAllAreNew(all);
        View before = view;
        view = View.of(membership, all, before.starting() && System.nanoTime() - startedNanos < STARTING_NANOS);
        if (view.refusesClients() != before.refusesClients()) {
            LOG.warn(view.refusesClients() ? "Turning clients away: " + view.trouble() : "Serving clients");
        }
        if (!Objects.equals(before.roster(), view.roster())) {
            announce();
        }
        if (!essence(before).equals(essence(view))) {
            listeners.forEach(listener -> listener.accept(view));
        }
    }

    private List<@Nullable Object> essence(View seen) {
        List<@Nullable Object> facts = new ArrayList<>(Arrays.asList(seen.roster(), seen.refusesClients()));
        IntStream.range(0, membership.shape().groups()).forEach(group -> facts.add(seen.leaderOf(group)));
        return facts;
    }

    private Status ownStatus() {
        return new Status(
                membership.name(),
                membership.folderId(),
                rosterVersion(),
                sentBytes.getAsLong(),
                List.copyOf(ownLeads.values()));
    }

    private long rosterVersion() {
        Roster roster = membership.roster();
        return roster == null ? 0 : roster.version();
    }

    private void inTurn(Step step) {
        try {
            thread.execute(() -> {
                try {
                    step.run();
                } catch (IOException | RuntimeException problem) {
                    onFailure.accept(problem);
                }
            });
        } catch (RejectedExecutionException stopped) {
            LOG.trace("The node has stopped");
        }
    }

    private interface Step {
        void run() throws IOException;
    }
}
