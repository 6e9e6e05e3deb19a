package io.dragoman.xmpp;

import static java.util.stream.Collectors.toSet;

import io.dragoman.api.session.ConsumerOptions;
import io.dragoman.api.session.Delivery;
import io.dragoman.api.session.Refusal;
import java.util.Set;

/**
 * Answers one request for a node's items with what a new subscriber would start with: the retained value, and whatever
 * the recovery policy keeps. Confined to the connection's thread.
 */
final class Retrieval implements Tap.Outlet, Tap.Past {
    private final Client client;
    private final Node node;
    private final Reply reply;
    private final Set<String> wantedIds;
    private final Latest items;
    private final Tap tap;

    /** Throws {@link StanzaError}. */
    Retrieval(Client client, Node node, Element request, Reply reply) {
        this.client = client;
        this.node = node;
        this.reply = reply;
        wantedIds = request.children().stream().map(item -> item.get("id", "")).collect(toSet());
        items = new Latest(request.getCount("max_items", Long.MAX_VALUE), Long.MAX_VALUE);
        tap = new Tap(client, this, false);
    }

    void start() {
        ConsumerOptions options = ConsumerOptions.of(node.pattern()).withRetained(true);
        tap.open(options.withBrowse(true), this, reply.unlessRefused(() -> {}));
    }

    @Override
    public void add(Delivery delivery) {
        if (wantedIds.isEmpty() || wantedIds.contains(Items.idOf(delivery))) {
            items.add(Items.write(delivery, client.now(), new XmlWriter()).toCompactBytes());
        }
    }

    @Override
    public void complete() {
        tap.close();
        Element found = new Element("items", Namespaces.PUBSUB).set("node", node.text());
        items.drainTo(found::addMarkup);
        reply.result(PubSub.answer(found));
    }

    @Override
    public void write(Delivery delivery) {
        throw new IllegalStateException("the tap is closed before any live message");
    }

    @Override
    public void ended(Refusal why) {
        reply.refuse(StanzaError.of(why));
    }
}
