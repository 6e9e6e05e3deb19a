package io.dragoman.cluster.operations;

import io.dragoman.cluster.duty.Duties;
import io.dragoman.cluster.net.Query;
import io.dragoman.cluster.net.Switchboard;
import io.dragoman.cluster.roster.Directory;
import io.dragoman.cluster.roster.Member;
import io.dragoman.cluster.roster.Roster;
import io.dragoman.cluster.roster.View;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps the {@link Profile} that each member last gave, and warns when one differs from this node's. Any thread may use it. */
public final class Profiles {
    private static final Logger LOG = LoggerFactory.getLogger(Profiles.class);
    private static final long POLL_SECONDS = 2;

    private final String ownName;
    private final Directory directory;
    private final Switchboard switchboard;
    private final Map<String, Profile> heard = new ConcurrentHashMap<>();
    private final Map<String, List<String>> warnedOf = new ConcurrentHashMap<>();
    private final Set<String> awaited = ConcurrentHashMap.newKeySet();
    private volatile Profile own;

    record ShowProfile() implements Query<Profile> {}

    Profiles(Duties.Context node, Profile atStart) {
        ownName = node.membership().name();
        directory = node.directory();
        switchboard = node.switchboard();
        own = atStart;
        switchboard.answer(ShowProfile.class, query -> CompletableFuture.completedFuture(own));
    }

    /** The configuration has been reloaded. */
    public void replaceOwn(Profile next) {
        own = next;
    }

    /** Null until it has been heard from. */
    public @Nullable String advertisedBy(String node) {
        Profile profile = node.equals(ownName) ? own : heard.get(node);
        return profile == null ? null : profile.advertised();
    }

    /** The settings in which that node last differed from this one. */
    public List<String> differencesFrom(String node) {
        Profile ours = own;
        Profile theirs = heard.getOrDefault(node, ours);
        return ours.digests().keySet().stream()
                .filter(name -> theirs.digests().containsKey(name)
                        && !theirs.digests().get(name).equals(ours.digests().get(name)))
                .sorted()
                .toList();
    }

    /**
     * Where this node's clients might be served, picked at random to spread them; null if nowhere is known. If the node
     * is cut off, a majority can only be among those that it does not reach.
     */
    public @Nullable String elsewhere() {
        View view = directory.view();
        Roster roster = view.roster();
        List<String> active = roster == null
                ? List.of()
                : roster.members().stream()
                        .filter(Member::holdsReplicas)
                        .map(Member::name)
                        .toList();
        boolean cutOff =
                2 * active.stream().filter(view.statuses()::containsKey).count() <= active.size();
        List<String> addresses = active.stream()
                .filter(node -> !node.equals(ownName) && view.statuses().containsKey(node) != cutOff)
                .map(this::advertisedBy)
                .filter(Objects::nonNull)
                .toList();
        return addresses.isEmpty()
                ? null
                : addresses.get(ThreadLocalRandom.current().nextInt(addresses.size()));
    }

    void start(ScheduledExecutorService clock) {
        directory.listen(view -> poll());
        ScheduledFuture<?> unused =
                clock.scheduleWithFixedDelay(this::poll, POLL_SECONDS, POLL_SECONDS, TimeUnit.SECONDS);
    }

    private void poll() {
        View view = directory.view();
        Roster roster = view.roster();
        if (roster != null) {
            heard.keySet().removeIf(node -> roster.member(node) == null);
            warnedOf.keySet().retainAll(heard.keySet());
        }
        for (String node : view.statuses().keySet()) {
            if (!node.equals(ownName) && awaited.add(node)) {
                CompletableFuture<?> unused = switchboard
                        .ask(node, new ShowProfile())
                        .thenAccept(profile -> hear(node, profile))
                        .whenComplete((nothing, outOfReach) -> awaited.remove(node));
            }
        }
    }

    private void hear(String node, Profile profile) {
        heard.put(node, profile);
        List<String> now = differencesFrom(node);
        if (now.equals(Objects.requireNonNullElse(warnedOf.put(node, now), List.of()))) {
            return;
        }
        if (now.isEmpty()) {
            LOG.info("The node {} is configured as this one again", node);
        } else {
            LOG.warn(
                    "The node {} has other {} than this one. Give all nodes the same, and reload each",
                    node,
                    String.join(" and ", now));
        }
    }
}
