package io.dragoman.kernel.destination;

import static java.util.Objects.requireNonNull;

import io.dragoman.api.message.Message;
import io.dragoman.kernel.backlog.Backlog;
import io.dragoman.kernel.backlog.Cursor;
import io.dragoman.kernel.backlog.Entry;
import io.dragoman.kernel.time.Agenda;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;

/**
 * Deals one feed's waiting messages to its takers, one each in turn, while they have room.
 *
 * <p>Takers that want everything share one reader, and each choosy one has its own.
 */
final class Dispatcher extends Agenda.Job {
    // Bounds one turn's work when a taker passes over a long run of messages.
    private static final int MAX_STEPS_PER_TURN = 20_000;

    private final Feed feed;
    private final Backlog backlog;
    private final Facilities facilities;
    private final Reader common;
    private final Queue<Taker> rotation = new ArrayDeque<>(1);
    private final List<Reader> ownReaders = new ArrayList<>(0);
    private int drainers;
    private int stepsLeft;

    Dispatcher(Feed feed, Backlog backlog, Facilities facilities) {
        this.feed = feed;
        this.backlog = backlog;
        this.facilities = facilities;
        common = new Reader(new Cursor(backlog), false);
    }

    void attach(Taker taker) {
        taker.reader = common;
        if (taker.isChoosy()) {
            separate(taker);
        }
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
        if (taker.inRotation) {
            taker.inRotation = false;
            rotation.remove(taker);
        }
    }

    void wake(Taker taker) {
        if (taker.reader != null) {
            if (!taker.inRotation) {
                taker.inRotation = true;
                rotation.add(taker);
            }
            schedule();
        }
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
    }

    void schedule() {
        if (!rotation.isEmpty()) {
            facilities.agenda().add(this);
        }
    }

    @Override
    protected void run() {
        stepsLeft = MAX_STEPS_PER_TURN;
        // A whole round that serves nobody leaves the rotation as it was.
        int unserved = 0;
        while (unserved < rotation.size() && (backlog.waiting() > 0 || drainers > 0)) {
            Taker taker = rotation.remove();
            if (!taker.resting && taker.hasRoom()) {
                rotation.add(taker);
                unserved = serve(taker) ? 0 : unserved + 1;
            } else {
                taker.inRotation = false;
            }
            if (stepsLeft <= 0) {
                facilities.timers().after(0, this::schedule);
                return;
            }
        }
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

    private boolean serve(Taker taker) {
        Reader reader = requireNonNull(taker.reader);
        long now = facilities.timers().now();
        for (; stepsLeft > 0; stepsLeft--) {
            Entry entry = reader.cursor.peek();
            if (entry == null) {
                if (taker.draining) {
                    taker.drained();
                }
                return false;
            }
            if (entry.notBefore() > now) {
                reader.cursor.pass(entry);
                continue;
            }
            if (entry.notBefore() != 0) {
                endDelay(entry);
            }
            Message message = entry.message();
            if (message == null) {
                readAhead(reader, taker.readAheadBytes());
                return false;
            }
            reader.cursor.pass(entry);
            if (entry.isExpired(now)) {
                feed.expire(entry, message);
                stepsLeft = facilities.storage().isStrained() ? 0 : stepsLeft;
            } else if (!(entry.failures() > 0 && feed.giveUpIfExhausted(entry, message.address()))
                    && taker.wants(entry, message)) {
                feed.handOut(entry, message, taker);
                return true;
            }
        }
        return false;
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
