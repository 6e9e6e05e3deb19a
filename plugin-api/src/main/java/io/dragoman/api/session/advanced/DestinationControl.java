package io.dragoman.api.session.advanced;

import io.dragoman.api.access.Right;
import io.dragoman.api.message.Address;
import io.dragoman.api.message.AddressPattern;
import io.dragoman.api.session.Completion;
import io.dragoman.api.session.Session;
import org.jspecify.annotations.Nullable;

/** A {@link Session}'s say over queues and topics, which otherwise appear on first use. The broker implements it. */
public interface DestinationControl {
    /**
     * Whether the client has this right at present. The broker checks all that it is asked, so this is only for what a
     * plugin passes between clients by itself.
     */
    boolean may(Right right, Address address);

    /** Says that messages will be sent here. A queue is created; a temporary destination must exist. */
    void declare(Address address, Completion completion);

    /**
     * Creates a queue or topic that stays until it is deleted, or for a {@link Address#isTemporary temporary} address
     * does as {@link Session#createTemporary}. Refused as in use if it is a queue that exists or a topic that was created.
     */
    void create(Address address, Completion completion);

    /**
     * Deletes a destination with its messages and the subscriptions that name it exactly, and ends their consumers. A
     * temporary one must be this connection's. Refused as not found if it does not exist.
     */
    void delete(Address address, Completion completion);

    /** Looks up, in order, at most 1,000 matching destinations that the client has a right to, after this name. */
    void list(AddressPattern pattern, @Nullable String after, int limit, Listing<Address> answer);

    /** Tells the watcher of the matching destinations that exist, then completes, then tells it of each change. */
    void watch(AddressPattern pattern, Watcher watcher, Completion completion);

    /** Ends all of this watcher's watches. It may still hear what is on its way. */
    void unwatch(Watcher watcher);
}
