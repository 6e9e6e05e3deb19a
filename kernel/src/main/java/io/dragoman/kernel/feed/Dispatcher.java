package io.dragoman.kernel.feed;

import static java.util.Objects.requireNonNull;

import io.dragoman.api.message.Message;
import io.dragoman.kernel.backlog.Backlog;
import io.dragoman.kernel.backlog.Cursor;
import io.dragoman.kernel.backlog.Entry;
import io.dragoman.kernel.time.Agenda;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Deals one feed's waiting messages to its takers while they have room, in the order that its {@link Rotation} gives.
 *
 * <p>Takers that want everything share one reader, and each choosy one has its own. Once a message has a group, all are
 * choosy.
 */
final class Dispatcher extends Agenda.Job {
    // Bounds one turn's work when a taker passes over a long run of messages.
    private static final int MAX_STEPS_PER_TURN = 20_000;

    private enum Outcome {
        SERVED,
        NOTHING_FOR_IT,
        NOT_NOW,
        LOADING,
        NO_ROOM
    }

    final Rotation rotation;

    private final Feed feed;
    private final Backlog backlog;
    private final Facilities facilities;
    private final Reader common;

    private final List<Reader> ownReaders = new ArrayList<>(0);
    private @Nullable MessageGroups groups;
    private @Nullable GroupPauses pauses;
    private int drainers;
    private int bridges;
    private int stepsLeft;

    Dispatcher(Feed feed) {
        this.feed = feed;
        backlog = feed.backlog();
        facilities = feed.facilities;
        common = new Reader(new Cursor(backlog), false);
        rotation = new Rotation(feed.rules());
    }

    /** Oldest first. Borrowed. */
    List<Taker> takers() {
        return rotation.takers();
    }

    void attach(Taker taker) {
        taker.reader = common;
        if (taker.isChoosy() || groups != null) {
            separate(taker);
        }
        rotation.attach(taker);
        bridges += taker.isOnDemand() ? 1 : 0;
    }

    /** Gives the taker a reader of its own, so that what it passes over stays next for the others. */
    void separate(Taker taker) {
        if (taker.reader == common) {
            taker.reader = new Reader(new Cursor(backlog), taker.browses());
            ownReaders.add(taker.reader);
        }
    }

    void detach(Taker taker) {
        setDraining(taker, false);
        ownReaders.remove(taker.reader);
        taker.reader = null;
        rotation.detach(taker);
        if (groups != null) {
            groups.ownerLeft(taker);
        }
        bridges -= taker.isOnDemand() ? 1 : 0;
        if (bridges > 0) {
            rewind(); // What a bridge left for this taker may now cross.
        }
        schedule();
    }

    void wake(Taker taker) {
        if (taker.reader != null) {
            rotation.enter(taker);
            schedule();
        }
    }

    /** Those that rank above it may have been waiting for the same room, so they have their turn first. */
    void serveNow(Taker taker) {
        wake(taker);
        rotation.enterAllAbove(taker);
        run();
    }

    /** Serves the taker nothing for a while. */
    void rest(Taker taker, long millis) {
        if (!taker.resting) {
            taker.resting = true;
            facilities.timers().after(millis, () -> {
                taker.resting = false;
                wake(taker);
            });
        }
    }

    void setDraining(Taker taker, boolean draining) {
        if (taker.draining != draining) {
            taker.draining = draining;
            drainers += draining ? 1 : -1;
        }
    }

    /** Hears that an entry waits again. A browser is not shown it twice. */
    void returned(Entry entry) {
        revisit(entry, false);
    }

    void endDelay(Entry entry) {
        entry.endDelay();
        revisit(entry, true);
        endPause(entry);
    }

    /** Hears that an entry is no longer delayed, or is being removed. */
    void endPause(Entry entry) {
        if (pauses != null) {
            pauses.end(entry);
        }
    }

    /** Hears that an entry with a group is no longer out with a consumer. */
    void leaveGroup(Entry entry) {
        requireNonNull(groups).settled(entry);
    }

    void purged() {
        if (pauses != null) {
            pauses.clear();
        }
        schedule();
    }

    void deleted() {
        if (groups != null) {
            groups.clear();
        }
        if (pauses != null) {
            pauses.clear();
        }
    }

    void schedule() {
        facilities.agenda().add(this);
    }

    @Override
    protected void run() {
        stepsLeft = MAX_STEPS_PER_TURN;
        boolean keepingUp = false;
        while (stepsLeft > 0 && (backlog.waiting() > 0 || drainers > 0)) {
            Taker taker = rotation.next();
            if (taker == null) {
                break;
            }
            Outcome outcome = takeTurn(taker);
            keepingUp |= outcome == Outcome.NOTHING_FOR_IT;
            switch (outcome) {
                case SERVED -> rotation.served(taker);
                case NOTHING_FOR_IT, NOT_NOW -> rotation.skip(taker);
                case LOADING -> rotation.keepTurn(taker);
                case NO_ROOM -> rotation.leave(taker);
            }
        }
        rotation.endRound();
        if (stepsLeft <= 0) {
            facilities.timers().after(0, this::schedule);
        }
        feed.dispatched(keepingUp || backlog.waiting() == 0);
    }

    private void revisit(Entry entry, boolean browsersToo) {
        common.cursor.revisit(entry);
        for (Reader reader : ownReaders) {
            if (browsersToo || !reader.browses) {
                reader.cursor.revisit(entry);
            }
        }
        schedule();
    }

    /** Makes the takers look again at what they passed over. */
    private void rewind() {
        for (Reader reader : ownReaders) {
            if (!reader.browses) {
                reader.cursor.rewind();
            }
        }
        schedule();
    }

    /** A turn is one message, or as many as there are if no other taker is waiting for one. */
    private Outcome takeTurn(Taker taker) {
        while (!taker.resting && taker.hasRoom()) {
            Outcome outcome = serve(taker);
            if (outcome != Outcome.SERVED || rotation.hasNext() || backlog.waiting() == 0) {
                return outcome;
            }
            rotation.countTurn(taker);
        }
        return Outcome.NO_ROOM;
    }

    private Outcome serve(Taker taker) {
        long now = facilities.timers().now();
        for (; stepsLeft > 0; stepsLeft--) {
            Reader reader = requireNonNull(taker.reader);
            Entry entry = rotation.isShutOut(taker) ? null : reader.cursor.peek();
            if (entry == null) {
                if (taker.draining) {
                    taker.drained();
                }
                return rotation.isShutOut(taker) ? Outcome.NOT_NOW : Outcome.NOTHING_FOR_IT;
            }
            boolean delayed = entry.notBefore() > now;
            if (delayed && (pauses == null || entry.failures() == 0 || !taker.competes() || pauses.knows(entry))) {
                reader.cursor.pass(entry);
                continue;
            }
            if (!delayed && entry.notBefore() != 0) {
                // This may move the reader back.
                endDelay(entry);
                continue;
            }

            Message message = entry.message();
            if (message == null) {
                readAhead(reader, taker.readAheadBytes());
                return taker.browses() ? Outcome.NOT_NOW : Outcome.LOADING;
            }
            if (delayed) {
                beginPause(entry, message);
                reader.cursor.pass(entry);
                continue;
            }
            if (!taker.hasRoomFor(message)) {
                return Outcome.NO_ROOM;
            }
            if (prepareGroups(message, taker)) {
                continue;
            }
            reader.cursor.pass(entry);
            if (isDeliverable(entry, message, now) && taker.wants(entry, message) && mayHave(taker, entry, message)) {
                feed.fates.handOut(entry, message, taker);
                return Outcome.SERVED;
            }
        }
        return Outcome.NOT_NOW;
    }

    /** Does what must come before a grouped message is considered, and says whether that moved any reader. */
    private boolean prepareGroups(Message message, Taker taker) {
        if (message.group() == null || !taker.competes()) {
            return false;
        }
        if (groups != null) {
            return groups.makeRoom();
        }
        groups = new MessageGroups(facilities.indexes(), this::rewind);
        pauses = new GroupPauses(backlog, facilities.indexes(), this::returned, this::rewind);
        takers().forEach(this::separate);
        // Those that had readers of their own may have passed a failed message without pausing its group.
        rewind();
        return true;
    }

    private void beginPause(Entry failed, Message message) {
        String group = message.group();
        if (group != null) {
            requireNonNull(pauses).begin(failed, group);
        }
    }

    private boolean mayHave(Taker taker, Entry entry, Message message) {
        return groups == null
                || !taker.competes()
                || (!requireNonNull(pauses).holdsBack(entry, message) && groups.claim(taker, entry, message));
    }

    /** Ends an entry that nobody is to get. */
    private boolean isDeliverable(Entry entry, Message message, long now) {
        if (entry.has(Entry.UNFILTERED) && !feed.admits(message)) {
            feed.fates.dismiss(entry);
            return false;
        }
        if (entry.isExpired(now)) {
            feed.fates.expire(entry, message);
            stepsLeft = facilities.storage().isStrained() ? 0 : stepsLeft;
            return false;
        }
        return entry.failures() == 0 || !feed.fates.giveUpIfExhausted(entry, message.address());
    }

    private void readAhead(Reader reader, int maxBytes) {
        if (!reader.loading) {
            reader.loading = true;
            facilities.storage().loader().load(maxBytes, reader.cursor::selectUpcoming, loaded -> {
                reader.loading = false;
                schedule();
            });
        }
    }

    /** A place in the backlog, with at most one read from the disk under way. */
    static final class Reader {
        private final Cursor cursor;
        private final boolean browses;
        private boolean loading;

        private Reader(Cursor cursor, boolean browses) {
            this.cursor = cursor;
            this.browses = browses;
        }
    }
}
