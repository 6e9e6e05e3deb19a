package io.dragoman.xmpp;

import static io.dragoman.xmpp.StanzaError.Condition.RESOURCE_CONSTRAINT;
import static io.dragoman.xmpp.StanzaError.Condition.UNEXPECTED_REQUEST;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.AddressPattern;
import io.dragoman.api.session.Completion;
import io.dragoman.api.session.Refusal;
import io.dragoman.api.session.SubscriptionName;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The subscriptions that one connection knows: those of its full address, which go with it, and those of its account's
 * bare address, which are durable unless the account is anonymous.
 *
 * <p>A resource takes its part of the events of a {@link StoredSubscriptions stored} one once it subscribes itself or
 * sends its presence, and not sooner: by then a client has its listeners in place and has enabled acknowledgements. The
 * resources of an account tell each other of changes.
 *
 * <p>Confined to the connection's thread.
 */
final class Subscriptions {
    private record Key(AddressPattern pattern, boolean bare) {
        static Key of(Subscription subscription) {
            return new Key(subscription.node().pattern(), subscription.jid().isBare());
        }
    }

    private static final Duration RETRY_DELAY = Duration.ofMillis(50);
    private static final int DELETION_ATTEMPTS = 200;

    private final Client client;
    private final Map<Key, Subscription> known = new LinkedHashMap<>();

    // Not null until the account's durable subscriptions are known.
    private @Nullable List<Runnable> afterLoading;
    private boolean anonymous;
    private boolean available;

    Subscriptions(Client client) {
        this.client = client;
    }

    void start(boolean isAnonymous) {
        anonymous = isAnonymous;
        if (anonymous) {
            return;
        }
        List<Runnable> waiting = new ArrayList<>();
        afterLoading = waiting;
        StoredSubscriptions.load(client.session(), account(), this::learn, () -> {
            afterLoading = null;
            waiting.forEach(Runnable::run);
        });
    }

    void becameAvailable() {
        available = true;
        known.values().forEach(this::attachIfAvailable);
    }

    void subscribe(Node node, Jid jid, Reply reply) {
        if (jid.isBare() && putOff(() -> subscribe(node, jid, reply))) {
            return;
        }
        Key key = new Key(node.pattern(), jid.isBare());
        Subscription earlier = known.get(key);
        if (earlier == null && known.size() >= Limits.INTERESTS) {
            reply.refuse(RESOURCE_CONSTRAINT.because(
                    "a client may have " + Limits.INTERESTS + " subscriptions",
                    PubSub.detail("too-many-subscriptions")));
            return;
        }
        boolean durable = jid.isBare() && !anonymous && !isTemporary(node);
        SubscriptionName name = durable ? StoredSubscriptions.nameOf(jid, node) : null;
        Subscription subscription = earlier == null ? new Subscription(client, node, jid, name) : earlier;
        known.put(key, subscription);
        Completion answer = reply.unlessRefused(
                () -> reply.result(PubSub.answer(subscription.describe(Namespaces.PUBSUB, "subscribed"))));
        if (subscription.isAttached()) {
            // The first request may still be on its way, and this one shares its fate.
            client.session().sync(refusal -> answer.done(refusal == null ? subscription.failure() : refusal));
        } else if (earlier != null) {
            subscription.attach(answer);
        } else {
            create(subscription, answer);
        }
    }

    void unsubscribe(Node node, Jid jid, Reply reply) {
        if (jid.isBare() && putOff(() -> unsubscribe(node, jid, reply))) {
            return;
        }
        Key key = new Key(node.pattern(), jid.isBare());
        Subscription subscription = drop(key);
        if (subscription == null) {
            reply.refuse(UNEXPECTED_REQUEST.because(
                    jid + " is not subscribed to " + node.text(), PubSub.detail("not-subscribed")));
            return;
        }
        Completion answer = reply.unlessRefused(() -> reply.result(null));
        SubscriptionName name = subscription.storedAs();
        if (name == null) {
            client.session().sync(answer);
        } else {
            tellSiblings(sibling -> sibling.drop(key));
            deleteStored(key, name, DELETION_ATTEMPTS, answer);
        }
    }

    /** Answers with those for one node, or for all. */
    void list(@Nullable Node node, Reply reply) {
        if (putOff(() -> list(node, reply))) {
            return;
        }
        Element list = new Element("subscriptions", Namespaces.PUBSUB).set("node", node == null ? null : node.text());
        known.values().stream()
                .filter(each -> node == null || each.node().pattern().equals(node.pattern()))
                .forEach(each -> list.add(each.describe(Namespaces.PUBSUB, "subscribed")));
        reply.result(PubSub.answer(list));
    }

    /** A destination has gone. An attached subscription that names it exactly hears that from its consumer instead. */
    void deleted(Address address) {
        for (Subscription each : List.copyOf(known.values())) {
            if (!each.node().pattern().matches(address)) {
                continue;
            }
            if (each.node().hasWildcard() && each.isAttached()) {
                each.announceDeletion(address);
            } else if (!each.node().hasWildcard() && !each.isAttached()) {
                ended(each, true);
            }
        }
    }

    /** The broker has ended a subscription's consumer. If that was no deletion, a durable one is still stored. */
    void ended(Subscription subscription, boolean deleted) {
        SubscriptionName name = subscription.storedAs();
        if (deleted || name == null) {
            known.remove(Key.of(subscription), subscription);
        }
        if (deleted && name != null && subscription.node().isQueue()) {
            client.session().durables().deleteDurable(name, Completion.IGNORED);
        }
    }

    private void create(Subscription subscription, Completion answer) {
        SubscriptionName name = subscription.storedAs();
        Completion created = refusal -> {
            boolean stands = subscription.equals(known.get(Key.of(subscription)));
            if (refusal != null && stands) {
                drop(Key.of(subscription));
            } else if (name != null && stands) {
                tellSiblings(sibling -> sibling.learn(subscription.node()));
            }
            answer.done(refusal);
        };
        if (name != null && subscription.node().isQueue()) {
            bookmarkAndAttach(subscription, name, created);
        } else {
            subscription.attach(created);
        }
    }

    // Both are asked for at once, so that they keep their place among the client's requests. The answers come in order.
    private void bookmarkAndAttach(Subscription subscription, SubscriptionName name, Completion completion) {
        List<Refusal> refusals = new ArrayList<>(0);
        Tap bookmark = new Tap(client, subscription, false);
        bookmark.open(StoredSubscriptions.bookmark(name), null, refusal -> {
            if (refusal != null) {
                refusals.add(refusal);
            }
        });
        bookmark.close();
        subscription.attach(refusal -> {
            if (refusal != null) {
                client.session().durables().deleteDurable(name, Completion.IGNORED);
            }
            completion.done(refusals.isEmpty() ? refusal : refusals.get(0));
        });
    }

    private void attachIfAvailable(Subscription subscription) {
        if (available && !client.isLeaving() && !subscription.isAttached()) {
            subscription.attach(refusal -> {
                if (refusal != null) {
                    subscription.ended(refusal);
                }
            });
        }
    }

    /** Takes note of a durable subscription of the account's. */
    private void learn(Node node) {
        attachIfAvailable(known.computeIfAbsent(
                new Key(node.pattern(), true),
                key -> new Subscription(client, node, account(), StoredSubscriptions.nameOf(account(), node))));
    }

    private @Nullable Subscription drop(Key key) {
        Subscription subscription = known.remove(key);
        if (subscription != null) {
            subscription.detach();
        }
        return subscription;
    }

    // It is in use until the account's other resources have let go of it, each on its own thread.
    private void deleteStored(Key key, SubscriptionName name, int attempts, Completion answer) {
        client.session().durables().deleteDurable(name, refusal -> {
            Refusal.Reason reason = refusal == null ? null : refusal.reason();
            if (reason != Refusal.Reason.IN_USE || attempts == 1) {
                answer.done(reason == Refusal.Reason.NOT_FOUND ? null : refusal);
                return;
            }
            client.stream().after(RETRY_DELAY, () -> {
                if (known.containsKey(key)) {
                    answer.done(null); // It has been subscribed to again.
                } else {
                    tellSiblings(sibling -> sibling.drop(key));
                    deleteStored(key, name, attempts - 1, answer);
                }
            });
        });
    }

    private void tellSiblings(Consumer<Subscriptions> news) {
        for (Resource resource : client.server().directory().resourcesOf(account())) {
            if (!resource.jid.equals(client.jid())) {
                resource.subscriptions.accept(news);
            }
        }
    }

    private boolean putOff(Runnable request) {
        return afterLoading != null && afterLoading.add(request);
    }

    private static boolean isTemporary(Node node) {
        return !node.hasWildcard() && node.address().isTemporary();
    }

    private Jid account() {
        return client.jid().bare();
    }
}
