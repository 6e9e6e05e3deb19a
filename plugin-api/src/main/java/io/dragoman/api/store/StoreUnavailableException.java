package io.dragoman.api.store;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * A {@link Store} is out of reach or out of room, and has lost nothing that was synced. The broker confirms nothing
 * meanwhile, and tries again until it works.
 */
public final class StoreUnavailableException extends IOException {
    private static final long serialVersionUID = 1;

    /** The message goes to the operator. */
    public StoreUnavailableException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
