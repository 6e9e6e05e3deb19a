package io.dragoman.api.session.advanced;

import io.dragoman.api.session.Completion;
import io.dragoman.api.session.ConsumerOptions;
import io.dragoman.api.session.Session;
import io.dragoman.api.session.SubscriptionName;

/** A {@link Session}'s view of the subscriptions that {@link ConsumerOptions#withName} stores. The broker implements it. */
public interface DurableSubscriptions {
    /** Looks up the options that a durable subscription was made with; null if there is none of that name. */
    void findDurable(SubscriptionName name, Lookup<ConsumerOptions> answer);

    /** Looks up the options of all durable subscriptions whose names belong to this client id. */
    void listDurable(String clientId, Listing<ConsumerOptions> answer);

    /** Deletes a durable subscription and its messages. Refused while it has a consumer. */
    void deleteDurable(SubscriptionName name, Completion completion);
}
