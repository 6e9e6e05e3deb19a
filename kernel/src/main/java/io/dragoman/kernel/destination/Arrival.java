package io.dragoman.kernel.destination;

import io.dragoman.api.message.Message;
import io.dragoman.api.message.Property;
import io.dragoman.api.session.advanced.BridgeEnd;
import io.dragoman.kernel.backlog.Entry;
import io.dragoman.kernel.backlog.Marks;
import io.dragoman.kernel.backlog.Parcel;
import io.dragoman.kernel.feed.Feed;
import io.dragoman.kernel.policy.Rules;
import org.jspecify.annotations.Nullable;

/** One message as it reaches one destination. Its entries there share its id. */
record Arrival(
        long id,
        Parcel parcel,
        Rules rules,
        int flags,
        Marks marks,
        @Nullable ClientName sender) {
    Message message() {
        return parcel.message();
    }

    boolean isWantedBy(Interest interest) {
        return !(interest.noLocal() && isLocal(interest))
                && !(interest.presentOnly() && interest.feed().takerCount() == 0 && !interest.assures(message()))
                && (interest.selector() == null || interest.selector().matches(message()));
    }

    /** Adds it to a feed that takes it as it is, and says whether that stores it. */
    boolean enter(Feed feed, int moreFlags) {
        boolean durable = message().persistent() && feed.backlog().isDurable();
        feed.add(id, parcel, rules, flags | moreFlags | (durable ? Entry.DURABLE : 0), marks);
        return durable;
    }

    /** The same for a subscription. */
    boolean enter(Interest interest, int moreFlags) {
        Feed feed = interest.feed();
        boolean durable = interest.assures(message()) && feed.backlog().isDurable();
        feed.add(
                id,
                parcel,
                rules,
                flags | moreFlags | (isLocal(interest) ? Entry.LOCAL : 0) | (durable ? Entry.DURABLE : 0),
                marks);
        return durable;
    }

    private boolean isLocal(Interest interest) {
        // What a route has made of a bridge's message is news to the far side.
        return sender != null
                && sender.equals(interest.owner())
                && !(sender.namespace().equals(BridgeEnd.NAMESPACE) && message().property(Property.SOURCE) != null);
    }
}
