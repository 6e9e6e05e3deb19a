package io.dragoman.kernel.destination;

import io.dragoman.api.message.Address;

/**
 * A sender's rights, for the addresses that a transformer finds inside its message. Each method throws {@link
 * io.dragoman.kernel.limit.Refused} to deny.
 */
public interface Clearance {
    /** An operator's, or that of a message which has been cleared before. */
    Clearance FULL = new Clearance() {
        @Override
        public void checkSend(Address address) {}

        @Override
        public void checkReplyTo(Address address) {}
    };

    void checkSend(Address address);

    void checkReplyTo(Address address);
}
