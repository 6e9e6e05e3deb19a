package io.dragoman.kernel.feed;

import io.dragoman.api.message.Address;
import io.dragoman.kernel.journal.Space;
import io.dragoman.kernel.time.Agenda;
import org.jspecify.annotations.Nullable;

/** Where sends wait while the store is full. */
public final class StoreRoom extends Room {
    private final Space space;

    StoreRoom(Space space, Agenda agenda) {
        super(agenda);
        this.space = space;
        space.whenThereMayBeRoom(this::roomMayBeFree);
    }

    public boolean isFull() {
        return space.isFull();
    }

    @Override
    public @Nullable Address deletedQueue() {
        return null;
    }
}
