package io.dragoman.stomp;

import io.dragoman.api.session.Completion;
import io.dragoman.api.session.Session;
import io.dragoman.api.session.SubscriptionName;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A connection's subscribers, and what SUBSCRIBE and UNSUBSCRIBE do. Confined to the connection's thread. */
final class Subscribers {
    private final Conversation conversation;
    private final Session session;
    private final @Nullable String clientId;
    private final Destinations destinations;
    private final Acknowledgements acknowledgements;
    private final Receipts receipts;
    private final Map<String, Subscriber> open = new LinkedHashMap<>();

    Subscribers(
            Conversation conversation,
            Session session,
            @Nullable String clientId,
            Destinations destinations,
            Acknowledgements acknowledgements,
            Receipts receipts) {
        this.conversation = conversation;
        this.session = session;
        this.clientId = clientId;
        this.destinations = destinations;
        this.acknowledgements = acknowledgements;
        this.receipts = receipts;
    }

    void subscribe(Frame frame, @Nullable String receipt) {
        Terms terms = Terms.read(frame, conversation.version(), clientId, destinations);
        if (open.containsKey(keyOf(terms))) {
            throw new Fault("the subscription " + Fault.quoted(keyOf(terms)) + " already exists");
        }
        if (open.size() >= Limits.MAX_SUBSCRIPTIONS) {
            throw new Fault("a connection has at most " + Limits.MAX_SUBSCRIPTIONS + " subscriptions");
        }
        MessageWriter messages =
                new MessageWriter(conversation.frames(), destinations, conversation.version(), terms.id());
        Subscriber subscriber = new Subscriber(terms, conversation, messages, acknowledgements);
        subscriber.open(session, receipts.forRequest(receipt));
        open.put(keyOf(terms), subscriber);
    }

    /** With the name of a durable subscription, it also deletes that, whether or not this connection was reading it. */
    void unsubscribe(Frame frame, @Nullable String receipt) {
        SubscriptionName durable = Terms.isDurable(frame) ? Terms.name(frame, clientId) : null;
        List<Subscriber> named = namedBy(frame, durable != null);
        Completion confirmation = receipts.forRequest(receipt);
        for (Subscriber subscriber : named) {
            open.remove(keyOf(subscriber.terms()));
            if (subscriber.terms().ackMode() != AckMode.AUTO) {
                acknowledgements.forgetAllOf(subscriber);
            }
            subscriber.close(Completion.IGNORED);
        }
        if (durable == null) {
            session.sync(confirmation);
        } else {
            session.durables().deleteDurable(durable, confirmation);
        }
    }

    /** Whether an ACK may be for a message of a subscription with {@code ack:auto}. */
    boolean mayHaveAcknowledgedAlready(Frame ack) {
        String id = ack.text(Header.SUBSCRIPTION);
        if (id == null) {
            return open.values().stream().anyMatch(Subscriber::hasAcknowledgedAutomatically);
        }
        Subscriber named = open.get(id);
        return named != null && named.hasAcknowledgedAutomatically();
    }

    void closeAll() {
        open.values().forEach(subscriber -> subscriber.close(Completion.IGNORED));
        open.clear();
    }

    /** STOMP 1.0 may name a destination in place of an id. */
    private List<Subscriber> namedBy(Frame frame, boolean mayBeNone) {
        boolean byDestination =
                conversation.version() == Version.V1_0 && !frame.has(Header.ID) && frame.has(Header.DESTINATION);
        Header header = byDestination ? Header.DESTINATION : Header.ID;
        if (mayBeNone && !frame.has(header)) {
            return List.of();
        }
        String name = frame.required(header);
        List<Subscriber> named;
        if (byDestination) {
            named = open.values().stream()
                    .filter(subscriber -> subscriber.terms().destination().equals(name))
                    .toList();
        } else {
            Subscriber subscriber = open.get(name);
            named = subscriber == null ? List.of() : List.of(subscriber);
        }
        if (named.isEmpty() && !mayBeNone) {
            throw new Fault("unknown subscription " + Fault.quoted(name));
        }
        return named;
    }

    private static String keyOf(Terms terms) {
        String id = terms.id();
        return id == null ? terms.destination() : id;
    }
}
