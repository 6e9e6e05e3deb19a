package io.dragoman.kernel.feed;

import io.dragoman.api.message.Address;
import io.dragoman.kernel.time.Agenda;
import org.jspecify.annotations.Nullable;

/** Where sends wait until the configuration changes. */
public final class WaitForChange extends Room {
    public WaitForChange(Agenda agenda) {
        super(agenda);
    }

    /** Lets them try again, oldest first. */
    public void changed() {
        roomMayBeFree();
    }

    @Override
    public @Nullable Address deletedQueue() {
        return null;
    }
}
