package io.dragoman.kernel.destination;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.AddressPattern;
import io.dragoman.api.session.Refusal;
import io.dragoman.kernel.feed.Facilities;
import io.dragoman.kernel.feed.Feed;
import io.dragoman.kernel.journal.Catalog;
import io.dragoman.kernel.limit.ClientLimits;
import io.dragoman.kernel.limit.Quota;
import io.dragoman.kernel.limit.Refused;
import io.dragoman.kernel.partition.Share;
import io.dragoman.kernel.routing.RouteTable;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Wires together one kernel's queues and topics, and creates and deletes them. */
public final class Destinations {
    private final Interests interests;
    private final Quota subscriptionQuota;
    private final FeedFactory feeds;
    private final Events events;
    private final Announcements announcements;
    private final Queues queues;
    private final Topics topics;
    private final Temporaries temporaries;
    private final Unclaimed unclaimed;
    private final Groups groups;
    private final TopicSubscriptions subscriptions;
    private final Junctions junctions;
    private final Planner planner;
    private final Router router;
    private final RetainedValues retained;
    private final Histories histories;
    private final DeadLetters deadLetters;
    private final AnyOne anyOne;
    private final DedupIds dedupIds;
    private final FailureNotices failureNotices;
    private final Share share;
    private final Exports exports;
    private final Imports imports;
    private final Demands demands;
    private int maxDestinations = Integer.MAX_VALUE;

    /** The executor runs a task in a turn of the kernel's. */
    public Destinations(Facilities facilities, RouteTable routes, Share share, Executor kernel) {
        this.share = share;
        exports = new Exports(facilities, share, kernel);
        imports = new Imports(facilities, this);
        demands = new Demands(facilities.agenda(), this);
        VirtualTopics virtualTopics = new VirtualTopics();
        interests = new Interests();
        subscriptionQuota = facilities.budget().largeQuota("sessions and subscriptions");
        feeds = new FeedFactory(facilities, share, new Consequences(this));
        events = new Events(facilities, this);
        announcements = new Announcements(events);
        queues = new Queues(facilities, feeds, announcements, virtualTopics, this::requireRoom);
        topics = new Topics(facilities, this);
        temporaries = new Temporaries(this, subscriptionQuota);
        unclaimed = new Unclaimed(facilities, feeds);
        groups = new Groups(facilities, this);
        subscriptions = new TopicSubscriptions(facilities, this);
        junctions = new Junctions(facilities, routes, share, interests, virtualTopics, topics::comesIntoUse);
        planner = new Planner(facilities, this);
        router = new Router(facilities, this);
        retained = new RetainedValues(facilities);
        histories = new Histories(facilities);
        deadLetters = new DeadLetters(facilities, this);
        anyOne = new AnyOne(facilities, router::reassign);
        dedupIds = new DedupIds(facilities);
        failureNotices = new FailureNotices(facilities, router::sendOwn);
    }

    /** Rebuilds what the catalog describes, and claims its backlogs. */
    public void recover(List<Catalog.Item> items) {
        deadLetters.recover(items);
        anyOne.recover(items);
        queues.recover(items);
        topics.recover(items);
        retained.recover(items);
        unclaimed.recover(items);
        groups.recover(items);
        subscriptions.recover(items);
        dedupIds.recover(items);
        failureNotices.recover(items);
        exports.recover(items);
        imports.recover(items);
    }

    public boolean exists(Address address) {
        return address.isQueue() ? queues.find(address.name()) != null : topics.exists(address);
    }

    /** Creates a destination that is not temporary, and says whether it was new. */
    public boolean create(Address address) {
        refuseEventTopic(address);
        if (!address.isQueue()) {
            return topics.create(address);
        }
        boolean isNew = !exists(address);
        queues.obtain(address);
        return isNew;
    }

    /** Throws {@link Refused} unless the destination may be {@link #remove removed}. */
    public void requireRemovable(Address address) {
        refuseEventTopic(address);
        if (!exists(address)) {
            throw new Refused(Refusal.Reason.NOT_FOUND, "there is no " + address);
        }
    }

    /** Deletes a destination that exists, once the sessions have dropped their own subscriptions to it. */
    public void remove(Address address) {
        if (address.isQueue()) {
            queues.delete(address, deletion(address));
        } else {
            subscriptions.deleteAll(interests.naming(address), deletion(address));
            groups.deleteAll(address);
            topics.delete(address);
        }
        dedupIds.clear(address);
        junctions.forget(address);
        announcements.deleted(address);
    }

    /** Sets how many queues, temporary destinations and created topics there may be. */
    public void limitTo(int most) {
        maxDestinations = most;
    }

    /** Throws {@link Refused} unless there may be one more. */
    void requireRoom() {
        long count = (long) queues.after(null).size() + topics.createdCount() + temporaries.topicCount();
        ClientLimits.require(count + 1, maxDestinations, "destinations", "max_destinations");
    }

    /** Deletes a subscription's feed, once the sessions have dropped their own subscriptions to it. */
    public void removeSubscription(Feed feed, Refusal why) {
        subscriptions.deleteAll(List.of(feed), why);
        groups.delete(feed);
    }

    /** Takes up new routes, and policies that have been replaced. The caller goes on to each feed. */
    public void reconfigure(RouteTable routes) {
        junctions.reroute(routes);
        planner.transformers().routesChanged();
        events.rulesChanged();
        histories.rulesChanged();
    }

    public void followPolicies(FeedFactory.Listed listed) {
        listed.feed().follow(feeds.rulesFor(listed.sole()));
        listed.feed().forgetLimits();
        subscriptions.rulesChanged(listed.feed());
    }

    private static void refuseEventTopic(Address address) {
        if (Events.isEventTopic(address)) {
            throw new Refused(Refusal.Reason.NOT_ALLOWED, address + " is the broker's own");
        }
    }

    public static Refusal deletion(Address address) {
        return new Refusal(Refusal.Reason.DELETED, address + " was deleted");
    }

    /** At most this many destinations that match, in order, from after this name on. */
    public List<Address> list(AddressPattern pattern, @Nullable String after, int limit) {
        return list(pattern, after, limit, address -> true);
    }

    /** The same, of those that pass a test. */
    public List<Address> list(AddressPattern pattern, @Nullable String after, int limit, Predicate<Address> shown) {
        if (pattern.kind() == Address.Kind.QUEUE) {
            return queues.matching(pattern, after)
                    .map(queue -> Address.queue(queue.name()))
                    .filter(shown)
                    .limit(limit)
                    .toList();
        }
        Predicate<Address> wanted = topic ->
                (after == null || topic.name().compareTo(after) > 0) && pattern.matches(topic) && shown.test(topic);
        if (Temporaries.isTemporary(pattern)) {
            // Clients ask for these as they connect, which must not cost a look at every topic.
            return temporaries.addresses().stream()
                    .filter(wanted)
                    .sorted(Comparator.comparing(Address::name))
                    .limit(limit)
                    .toList();
        }
        return topics.first(wanted, limit);
    }

    public Interests interests() {
        return interests;
    }

    public Quota subscriptionQuota() {
        return subscriptionQuota;
    }

    public FeedFactory feeds() {
        return feeds;
    }

    public Events events() {
        return events;
    }

    public Announcements announcements() {
        return announcements;
    }

    public Queues queues() {
        return queues;
    }

    public Topics topics() {
        return topics;
    }

    public Temporaries temporaries() {
        return temporaries;
    }

    public Unclaimed unclaimed() {
        return unclaimed;
    }

    public Groups groups() {
        return groups;
    }

    public TopicSubscriptions subscriptions() {
        return subscriptions;
    }

    public Junctions junctions() {
        return junctions;
    }

    public Planner planner() {
        return planner;
    }

    public Router router() {
        return router;
    }

    public RetainedValues retained() {
        return retained;
    }

    public Share share() {
        return share;
    }

    /** How many messages wait to go to other partitions. */
    public long inTransit() {
        return exports.size();
    }

    public Demands demands() {
        return demands;
    }

    public Imports imports() {
        return imports;
    }

    Exports exports() {
        return exports;
    }

    Histories histories() {
        return histories;
    }

    DeadLetters deadLetters() {
        return deadLetters;
    }

    AnyOne anyOne() {
        return anyOne;
    }

    DedupIds dedupIds() {
        return dedupIds;
    }

    FailureNotices failureNotices() {
        return failureNotices;
    }
}
