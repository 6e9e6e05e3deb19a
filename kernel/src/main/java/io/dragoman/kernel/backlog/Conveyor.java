package io.dragoman.kernel.backlog;

import static java.util.Objects.requireNonNull;

import io.dragoman.api.message.Message;
import io.dragoman.kernel.time.Timers;
import java.util.List;
import java.util.function.BiConsumer;

/**
 * Takes entries that are leaving their backlogs, and hands each to a handler once its message has been read.
 *
 * <p>An entry joins in the very write that removes it from its old backlog, and leaves in the one that holds what the
 * handler did, so a crash neither loses nor repeats it. Each step waits for the sync of the one before.
 */
public final class Conveyor {
    private final Storage storage;
    private final Timers timers;
    private final Backlog backlog;
    private final BiConsumer<Entry, Message> handler;
    private boolean moving;

    /** Starts with whatever the backlog holds. */
    public Conveyor(Storage storage, Timers timers, Backlog backlog, BiConsumer<Entry, Message> handler) {
        this.storage = storage;
        this.timers = timers;
        this.backlog = backlog;
        this.handler = handler;
        keepMoving();
    }

    public long size() {
        return backlog.size();
    }

    /** Adds a copy of the entry, durable if both it and the backlog are, and returns the copy. */
    public Entry add(Entry entry, Marks marks) {
        int flags = entry.flags & (Entry.GUARDED | (backlog.isDurable() ? Entry.DURABLE : 0));
        Entry copy = backlog.addCopy(storage.nextId(), entry, Lane.PLAIN, flags, marks);
        keepMoving();
        return copy;
    }

    /** Adds a message that must not overtake those that are here. */
    public void add(long id, Parcel parcel, int flags, Marks marks) {
        backlog.add(id, parcel, Lane.PLAIN, flags, marks);
        keepMoving();
    }

    private void keepMoving() {
        if (!moving && backlog.size() > 0) {
            moving = true;
            timers.after(0, () -> storage.loader().load(Integer.MAX_VALUE, backlog::selectFirst, this::handle));
        }
    }

    private void handle(List<Entry> loaded) {
        for (Entry entry : loaded) {
            handler.accept(entry, requireNonNull(entry.message()));
            backlog.remove(entry);
        }
        storage.journal.afterSync(() -> {
            moving = false;
            keepMoving();
        });
    }
}
