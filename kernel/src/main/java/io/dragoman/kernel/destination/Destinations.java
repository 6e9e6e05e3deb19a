package io.dragoman.kernel.destination;

import io.dragoman.kernel.journal.Catalog;
import io.dragoman.kernel.routing.Policy;
import io.dragoman.kernel.routing.RouteTable;
import java.util.List;

/** Wires together one kernel's queues and topics. */
public final class Destinations {
    private final Interests interests = new Interests();
    private final DeadLetters deadLetters;
    private final Quota subscriptionQuota;
    private final FeedFactory feeds;
    private final Queues queues;
    private final Temporaries temporaries;
    private final RetainedValues retained;
    private final Groups groups;
    private final TopicSubscriptions subscriptions;
    private final Junctions junctions;
    private final Router router;

    public Destinations(Facilities facilities, RouteTable routes, List<Policy> policies) {
        deadLetters = new DeadLetters(facilities, policies, message -> router().sendDeadLetter(message));
        subscriptionQuota = facilities.quota("sessions and subscriptions");
        feeds = new FeedFactory(facilities, deadLetters);
        queues = new Queues(facilities, deadLetters);
        temporaries = new Temporaries(queues, subscriptionQuota);
        retained = new RetainedValues(facilities);
        groups = new Groups(facilities, interests, feeds);
        subscriptions = new TopicSubscriptions(facilities.journal().catalog(), interests, feeds, subscriptionQuota);
        junctions = new Junctions(routes, interests, facilities.memoryBytes() / 2);
        router = new Router(facilities, junctions, queues, temporaries, retained);
    }

    /** Rebuilds what the catalog describes, and claims its backlogs. */
    public void recover(List<Catalog.Item> items) {
        deadLetters.recover(items);
        queues.recover(items);
        retained.recover(items);
        groups.recover(items);
        subscriptions.recover(items);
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

    public Queues queues() {
        return queues;
    }

    public Temporaries temporaries() {
        return temporaries;
    }

    public RetainedValues retained() {
        return retained;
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

    public Router router() {
        return router;
    }
}
