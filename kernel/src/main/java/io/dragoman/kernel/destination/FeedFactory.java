package io.dragoman.kernel.destination;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.AddressPattern;
import io.dragoman.kernel.backlog.Backlog;
import io.dragoman.kernel.backlog.Storage;
import io.dragoman.kernel.feed.Aftermath;
import io.dragoman.kernel.feed.Facilities;
import io.dragoman.kernel.feed.Feed;
import io.dragoman.kernel.journal.Catalog;
import io.dragoman.kernel.policy.Policies;
import io.dragoman.kernel.policy.Rules;
import org.jspecify.annotations.Nullable;

/** Makes feeds, with the rules that apply to them. */
public final class FeedFactory {
    private final Facilities facilities;
    private final Aftermath aftermath;

    FeedFactory(Facilities facilities, Aftermath aftermath) {
        this.facilities = facilities;
        this.aftermath = aftermath;
    }

    /**
     * With a catalog item the feed is durable, and starts with whatever was recovered for that item.
     *
     * @param topics null if it may have several patterns
     */
    public Feed subscription(String name, @Nullable AddressPattern topics, Catalog.@Nullable Item item) {
        Policies policies = facilities.policies();
        Rules rules = topics == null ? policies.defaults() : policies.covering(topics);
        return new Feed(name, null, rules, backlog(item), facilities, aftermath);
    }

    Feed queue(Address address, Catalog.@Nullable Item item) {
        return new Feed(
                address.name(), address, facilities.policies().at(address), backlog(item), facilities, aftermath);
    }

    private Backlog backlog(Catalog.@Nullable Item item) {
        Storage storage = facilities.storage();
        return item == null ? storage.transientBacklog() : storage.durableBacklog(item);
    }
}
