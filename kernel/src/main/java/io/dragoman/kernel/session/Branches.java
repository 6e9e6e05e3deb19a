package io.dragoman.kernel.session;

import io.dragoman.api.message.Bytes;
import io.dragoman.api.session.Refusal;
import io.dragoman.kernel.backlog.Entry;
import io.dragoman.kernel.destination.Destinations;
import io.dragoman.kernel.destination.Plan;
import io.dragoman.kernel.feed.Capacity;
import io.dragoman.kernel.feed.Facilities;
import io.dragoman.kernel.journal.Catalog;
import io.dragoman.kernel.journal.ItemKind;
import io.dragoman.kernel.limit.Quota;
import io.dragoman.kernel.limit.Refused;
import io.dragoman.kernel.partition.Doubt;
import io.dragoman.kernel.partition.LocalBranches;
import io.dragoman.kernel.partition.Partitioning;
import io.dragoman.kernel.time.Timers;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The transactions that someone else coordinates, by their ids.
 *
 * <pre>
 * open --prepare--> ending --room in the queues--> prepared --commit, rollback--> gone
 * </pre>
 *
 * An open branch is aborted when one of its connections closes, and then kept a while: another connection that joined
 * late must not commit half of it. A prepared one's catalog item is its id, its {@link Openings} and its
 * {@link Work}.
 */
final class Branches {
    private static final int MAX_ID_BYTES = 512;
    private static final int BRANCH_BYTES = 1000;
    private static final long ABORTED_MILLIS = 10 * 60_000;

    private final Facilities facilities;
    private final Destinations destinations;
    private final Quota quota;
    private final int maxWorkBytes;
    private final CommittedBranches committed;
    private final Map<Bytes, State> byId = new LinkedHashMap<>();

    Branches(Facilities facilities, Destinations destinations, Quota quota, int maxWorkBytes) {
        this.maxWorkBytes = maxWorkBytes;
        this.facilities = facilities;
        this.destinations = destinations;
        this.quota = quota;
        committed = new CommittedBranches(facilities);
    }

    Due open(Bytes id, @Nullable Long request, Client client) {
        if (BranchIds.plain(id).length() > MAX_ID_BYTES) {
            throw new Refused(Refusal.Reason.INVALID, "a branch's id has at most " + MAX_ID_BYTES + " bytes");
        }
        if (request != null && isReplay(id, request)) {
            return Due.NOW;
        }
        if (!byId.containsKey(id)) {
            committed.forget(id);
            quota.require(BRANCH_BYTES);
            add(Bytes.wrap(id.toArray()));
        }
        workIn(id, client);
        if (request != null) {
            find(id).note(request);
        }
        return Due.NOW;
    }

    /** Whoever works in a branch is one of its members, so that nothing which it adds is left behind when it closes. */
    Work workIn(Bytes id, Client client) {
        State branch = requireOpen(id);
        if (branch.members.add(client)) {
            client.transactions().joined(branch);
        }
        return branch.work;
    }

    void abort(Bytes id, String cause) {
        State branch = byId.get(id);
        if (branch != null && branch.isOpen()) {
            branch.work.abort(cause);
        }
    }

    /** One that is decided can then only be committed. */
    Due prepare(Bytes id, boolean decided, ClientSends sends, Reply reply) {
        if (committed.contains(id) || find(id).item != null) {
            return Due.AFTER_SYNC;
        }
        return sends.post(
                new Ending(requireOpen(id), decided ? ItemKind.DECIDED_BRANCH : ItemKind.PREPARED_BRANCH), reply);
    }

    Due commit(Bytes id, ClientSends sends, Reply reply) {
        if (committed.contains(id)) {
            return Due.AFTER_SYNC;
        }
        State branch = find(id);
        if (branch.item == null) {
            return sends.post(new Ending(requireOpen(id), null), reply);
        }
        return commitPrepared(branch);
    }

    Due rollback(Bytes id) {
        State branch = find(id);
        if (branch.decided) {
            throw new Refused(Refusal.Reason.IN_USE, "the transaction branch is being committed");
        }
        remove(branch);
        branch.work.abort("the branch was rolled back");
        return Due.AFTER_SYNC;
    }

    List<Bytes> prepared() {
        return byId.values().stream()
                .filter(branch -> branch.item != null)
                .map(branch -> branch.id)
                .toList();
    }

    List<Doubt> doubts(Partitioning partitioning) {
        return byId.values().stream()
                .filter(branch -> branch.item != null)
                .map(branch -> new Doubt(branch.id, partitioning.ofBranch(BranchIds.plain(branch.id)), branch.decided))
                .toList();
    }

    /** Whether it is prepared, or still could be. */
    boolean isLive(Bytes id) {
        State branch = byId.get(id);
        return branch != null && branch.timer == null;
    }

    /** Ends a branch if it is prepared, and says whether it was. */
    boolean resolve(Bytes id, boolean commit) {
        State branch = byId.get(id);
        if (branch == null || branch.item == null) {
            return false;
        }
        if (commit) {
            commitPrepared(branch);
        } else {
            rollback(id);
        }
        return true;
    }

    /** Rebuilds the prepared branches, and gives their work by catalog number, for the entries that they hold. */
    Map<Long, Work> recover(List<Catalog.Item> items) {
        Map<Long, Work> byNumber = new HashMap<>();
        for (ItemKind kind : List.of(ItemKind.PREPARED_BRANCH, ItemKind.DECIDED_BRANCH)) {
            kind.forEach(items, (item, in) -> {
                State branch = add(Bytes.wrap(in.getBytes().toArray()));
                branch.item = item;
                branch.decided = kind == ItemKind.DECIDED_BRANCH;
                branch.openings.restore(in);
                quota.take(branch.openings.footprint());
                branch.work.restore(in);
                byNumber.put(item.number(), branch.work);
            });
        }

        committed.recover(items);
        return byNumber;
    }

    private Due commitPrepared(State branch) {
        remove(branch);
        committed.add(branch.id, branch.openings);
        return branch.work.commitPrepared();
    }

    private boolean isReplay(Bytes id, long request) {
        State branch = byId.get(id);
        return branch == null
                ? committed.wasOpenedBy(id, request)
                : branch.item != null && branch.openings.contains(request);
    }

    private State find(Bytes id) {
        State branch = byId.get(id);
        if (branch == null) {
            throw new Refused(Refusal.Reason.NOT_FOUND, "there is no transaction branch with this id");
        }
        return branch;
    }

    private State requireOpen(Bytes id) {
        State branch = find(id);
        if (!branch.isOpen()) {
            throw new Refused(Refusal.Reason.IN_USE, "the transaction branch has been prepared, or is ending");
        }
        return branch;
    }

    private State add(Bytes id) {
        State branch = new State(id);
        byId.put(id, branch);
        quota.take(BRANCH_BYTES);
        return branch;
    }

    private void remove(State branch) {
        if (byId.remove(branch.id, branch)) {
            quota.give(BRANCH_BYTES + branch.openings.footprint());
            branch.dismissMembers();
            if (branch.timer != null) {
                branch.timer.cancel();
            }
            if (branch.item != null) {
                branch.item.delete();
            }
        }
    }

    /** One branch. */
    final class State {
        private final Bytes id;
        private final Work work = new Work(destinations, quota, maxWorkBytes);
        private final Set<Client> members = new LinkedHashSet<>(2);
        private final Openings openings = new Openings();
        private boolean ending;
        private boolean decided;
        private Catalog.@Nullable Item item;
        private Timers.@Nullable Timer timer;

        private State(Bytes id) {
            this.id = id;
        }

        /** One of the connections that opened it or worked in it has closed. */
        void memberLost() {
            String cause = "a connection that worked in the transaction branch has closed";
            dismissMembers();
            work.abort(cause);
            if (LocalBranches.include(BranchIds.plain(id))) {
                remove(this);
            } else if (timer == null) {
                timer = facilities.timers().after(ABORTED_MILLIS, () -> {
                    remove(this);
                    work.abort(cause);
                });
            }
        }

        private boolean isOpen() {
            return !ending && item == null;
        }

        /** A branch whose replay could not be recognised must not commit. */
        private void note(long request) {
            if (!quota.hasRoomFor(Openings.REQUEST_BYTES)) {
                work.abort("the broker's open transactions have reached their limit");
            } else if (openings.add(request)) {
                quota.take(Openings.REQUEST_BYTES);
            }
        }

        private void dismissMembers() {
            members.forEach(member -> member.transactions().left(this));
            members.clear();
        }
    }

    /** The preparing of an open branch, or its commit in one phase. */
    private final class Ending implements Posting {
        private final State branch;
        private final @Nullable ItemKind preparedAs;

        Ending(State branch, @Nullable ItemKind preparedAs) {
            this.branch = branch;
            this.preparedAs = preparedAs;
            branch.ending = true;
        }

        @Override
        public List<Plan> plan() {
            return branch.work.plan();
        }

        @Override
        public Due carryOut(List<Plan> plans) {
            if (preparedAs == null) {
                remove(branch);
                return branch.work.carryOut(plans);
            }
            branch.dismissMembers();
            branch.decided = preparedAs == ItemKind.DECIDED_BRANCH;
            branch.item = branch.work.prepare(
                    facilities.journal().catalog(),
                    branch.openings.write(preparedAs.begin().putBytes(branch.id)));
            return Due.AFTER_SYNC;
        }

        @Override
        public long bytes() {
            return 0;
        }

        @Override
        public void forEachFreed(BiConsumer<Capacity, Entry> visitor) {
            branch.work.forEachFreed(visitor);
        }

        @Override
        public void cancel() {
            remove(branch);
            branch.work.cancel();
        }
    }
}
