package io.dragoman.kernel.backlog;

import io.dragoman.api.message.Message;
import org.jspecify.annotations.Nullable;

/** A message in memory, counted once however many entries hold it. */
public final class Parcel {
    final Message message;

    /** Null if it was read from the disk. */
    final @Nullable Shipment shipment;

    final int variant;
    int holders;

    Parcel(Message message, @Nullable Shipment shipment, int variant) {
        this.message = message;
        this.shipment = shipment;
        this.variant = variant;
    }

    public Message message() {
        return message;
    }
}
