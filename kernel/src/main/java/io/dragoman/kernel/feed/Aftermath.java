package io.dragoman.kernel.feed;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.Message;
import io.dragoman.kernel.backlog.Entry;

/** What follows elsewhere from the things that happen in a feed. An entry is shown just before it is removed. */
public interface Aftermath {
    void accepted(Entry entry, boolean reported);

    void discarded(Entry entry, boolean reported);

    void deadLetter(Entry entry, String reason);

    /** A {@link Entry#SOLE_COPY} needs another subscription. */
    void orphaned(Entry entry);

    /** A subscription that has had such entries was deleted. */
    void ended();

    void deleted(Feed feed);

    /** A queue has gained or lost a taker. */
    void takersChanged(Feed queue);

    void expired(Message message, boolean deadLetter);

    /** A subscription's consumers have fallen behind on this topic. */
    void slow(Feed subscription, Address topic);
}
