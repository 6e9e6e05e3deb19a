package io.dragoman.kernel.backlog;

import static java.util.Objects.requireNonNull;

import io.dragoman.api.message.Message;
import io.dragoman.kernel.journal.BodyRecord;
import io.dragoman.kernel.journal.Journal;
import io.dragoman.kernel.journal.Ledger;
import io.dragoman.kernel.time.Timers;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;

/**
 * Copies what is still needed out of the oldest segment while over half of the log is waste, or less if it is
 * full, so that disk use follows live data. It works in small steps, each after the sync of the one before.
 */
final class Compactor {
    private static final int STEP_BYTES = 1 << 20;

    // A segment that has just been sealed holds messages in flight, which are about to go by themselves.
    private static final long GRACE_MILLIS = 1000;

    private final Storage storage;
    private final Journal journal;
    private final Timers timers;
    private final Queue<Backlog> unswept = new ArrayDeque<>();
    private Map<Variant, BodyRecord> sharedCopies = new HashMap<>();
    private int segment;
    private boolean stepping;
    private int graceStartedFor;
    private int graceEndedFor;

    Compactor(Storage storage, Timers timers) {
        this.storage = storage;
        this.journal = storage.journal;
        this.timers = timers;
    }

    /** Takes the next step, if one is due. */
    void step() {
        if (stepping || (unswept.isEmpty() && !beginSweep())) {
            return;
        }
        stepping = true;
        storage.loader().load(STEP_BYTES, this::chooseSurvivors, survivors -> {
            survivors.forEach(this::copyForward);
            journal.catalog().moveOutOf(segment, STEP_BYTES);
            // The timer brings the next turn even if this step wrote nothing.
            journal.afterSync(() -> timers.after(0, () -> stepping = false));
        });
    }

    private boolean beginSweep() {
        Ledger ledger = journal.ledger();
        if (segment < ledger.oldest() && !sharedCopies.isEmpty()) {
            sharedCopies = new HashMap<>();
        }
        if (ledger.sealedCount() == 0 || !journal.space().wantsCompaction()) {
            return false;
        }
        int oldest = ledger.oldest();
        if (ledger.sealedCount() == 1 && graceEndedFor != oldest) {
            if (graceStartedFor != oldest) {
                graceStartedFor = oldest;
                timers.after(GRACE_MILLIS, () -> graceEndedFor = oldest);
            }
            return false;
        }
        segment = oldest;
        unswept.addAll(storage.backlogsOnDisk());
        return true;
    }

    private void chooseSurvivors(Selection selection) {
        while (!unswept.isEmpty() && !selection.isFull()) {
            unswept.element()
                    .visitStoredIn(segment, entry -> joinCopy(entry) ? selection.count() : selection.add(entry));
            if (!selection.isFull()) {
                unswept.remove();
            }
        }
    }

    /** Points the entry at the copy that another entry with the same body has made, if there is one. */
    private boolean joinCopy(Entry entry) {
        BodyRecord copy = sharedCopies.get(new Variant(entry.position, entry.variant));
        if (copy == null || !journal.ledger().covers(copy.position())) {
            return false;
        }
        requireNonNull(entry.page).line.backlog.relocate(entry, copy, false);
        return true;
    }

    private void copyForward(Entry entry) {
        if (!joinCopy(entry)) {
            Message message = requireNonNull(entry.message());
            BodyRecord copy = journal.append(List.of(message), storage.placementOf(message));
            if (entry.has(Entry.SHARED_BODY)) {
                sharedCopies.put(new Variant(entry.position, entry.variant), copy);
            }
            requireNonNull(entry.page).line.backlog.relocate(entry, copy, true);
        }
        // A survivor is unlikely to be read soon, and must not push out the messages that will be.
        if (entry.pins == 0) {
            storage.cache.detach(entry);
        }
    }

    private record Variant(long position, int index) {}
}
