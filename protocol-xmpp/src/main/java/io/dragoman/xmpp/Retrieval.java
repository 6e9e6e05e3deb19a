package io.dragoman.xmpp;

import static io.dragoman.xmpp.StanzaError.Condition.BAD_REQUEST;
import static java.util.stream.Collectors.toSet;

import io.dragoman.api.session.ConsumerOptions;
import io.dragoman.api.session.Delivery;
import io.dragoman.api.session.Refusal;
import java.util.Set;

/**
 * Answers one request for a node's items with the retained values of its topics. Confined to the connection's thread.
 */
final class Retrieval implements Tap.Outlet, Tap.Past {
    private static final int MAX_ID_CHARACTERS = 4096;

    private final Client client;
    private final Node node;
    private final Reply reply;
    private final Set<String> wantedIds;
    private final Latest items;
    private final Tap tap;
    private final Runnable whenAnswered;

    /** Throws {@link StanzaError}. */
    Retrieval(Client client, Node node, Element request, Reply reply, Runnable whenAnswered) {
        this.whenAnswered = whenAnswered;
        this.client = client;
        this.node = node;
        this.reply = reply;
        wantedIds = request.children().stream().map(item -> item.get("id", "")).collect(toSet());
        if (wantedIds.stream().mapToInt(id -> id.length() + 1).sum() > MAX_ID_CHARACTERS) {
            throw BAD_REQUEST.because("the ids in one request may have " + MAX_ID_CHARACTERS + " characters in all");
        }
        items = new Latest(request.getCount("max_items", Long.MAX_VALUE), Long.MAX_VALUE);
        tap = new Tap(client, this, false);
    }

    void start() {
        ConsumerOptions options = ConsumerOptions.of(node.pattern()).withRetained(true);
        tap.open(options.withBrowse(true), this, refusal -> {
            if (refusal != null) {
                ended(refusal);
            }
        });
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
        whenAnswered.run();
    }

    @Override
    public void write(Delivery delivery) {
        throw new IllegalStateException("the tap is closed before any live message");
    }

    @Override
    public void ended(Refusal why) {
        reply.refuse(StanzaError.of(why));
        whenAnswered.run();
    }
}
