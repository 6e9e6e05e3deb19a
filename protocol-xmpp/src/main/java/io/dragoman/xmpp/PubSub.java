package io.dragoman.xmpp;

import static io.dragoman.xmpp.StanzaError.Condition.BAD_REQUEST;
import static io.dragoman.xmpp.StanzaError.Condition.FEATURE_NOT_IMPLEMENTED;
import static io.dragoman.xmpp.StanzaError.Condition.RESOURCE_CONSTRAINT;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.Message;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** One client's requests to the publish-subscribe service (XEP-0060). Confined to the connection's thread. */
final class PubSub {
    /** What the service advertises. */
    static final List<String> FEATURES = List.of(
            "access-open",
            "auto-create",
            "create-nodes",
            "delete-nodes",
            "instant-nodes",
            "item-ids",
            "last-published",
            "publish",
            "retrieve-items",
            "retrieve-subscriptions",
            "subscribe");

    /** The feature that each request or form would need, for those that are not offered. */
    private static final Map<String, String> MISSING_FEATURES = Map.of(
            "affiliations", "retrieve-affiliations",
            "configure", "config-node",
            "default", "retrieve-default",
            "options", "subscription-options",
            "publish-options", "publish-options",
            "purge", "purge-nodes",
            "retract", "delete-items",
            "subscriptions", "manage-subscriptions");

    private final Client client;
    // Each collects its answer in memory, so only the first runs.
    private final Deque<Retrieval> retrievals = new ArrayDeque<>(0);

    private @Nullable String itemIdPrefix;
    private long itemIds;

    PubSub(Client client) {
        this.client = client;
    }

    static Element detail(String condition) {
        return new Element(condition, Namespaces.PUBSUB_ERRORS);
    }

    /** The payload of a result. */
    static Element answer(Element content) {
        return new Element("pubsub", Namespaces.PUBSUB).add(content);
    }

    void handle(Stanza stanza) {
        if (stanza.isPresence()) {
            return;
        }
        Element pubsub = stanza.isQuery() ? stanza.payload() : null;
        boolean owner = pubsub != null && pubsub.is("pubsub", Namespaces.PUBSUB_OWNER);
        if (pubsub == null || !(owner || pubsub.is("pubsub", Namespaces.PUBSUB))) {
            throw stanza.notOffered();
        }
        Element request = requestIn(pubsub);
        Reply reply = stanza.reply();
        switch ((owner ? "owner " : "") + stanza.type() + " " + request.name()) {
            case "set publish" -> publish(request, reply);
            case "set subscribe" -> client.subscriptions().subscribe(Node.namedBy(request), subscriber(request), reply);
            case "set unsubscribe" ->
                client.subscriptions().unsubscribe(Node.namedBy(request), subscriber(request), reply);
            case "get subscriptions" ->
                client.subscriptions().list(request.get("node") == null ? null : Node.namedBy(request), reply);
            case "get items" -> retrieve(request, reply);
            case "set create" -> create(request, reply);
            case "owner set delete" ->
                client.session()
                        .destinations()
                        .delete(Node.namedBy(request).address(), reply.unlessRefused(() -> reply.result(null)));
            default -> throw unsupported(request);
        }
    }

    /** A form beside the request is refused unless it is empty: its sender relies on what it asks. */
    private static Element requestIn(Element pubsub) {
        List<Element> parts = pubsub.children();
        parts.removeIf(part -> !part.namespace().equals(pubsub.namespace()));
        if (parts.isEmpty()) {
            throw BAD_REQUEST.because("<pubsub> holds no request");
        }
        for (Element form : parts.subList(1, parts.size())) {
            if (!form.children().isEmpty()) {
                throw unsupported(form);
            }
        }
        return parts.get(0);
    }

    private static StanzaError unsupported(Element request) {
        String feature = MISSING_FEATURES.get(request.name());
        return feature == null
                ? BAD_REQUEST.because("<" + request.name() + "> is not a request of this type and namespace")
                : unsupported(feature, "<" + request.name() + "> is not supported");
    }

    private static StanzaError unsupported(String feature, String cause) {
        return FEATURE_NOT_IMPLEMENTED.because(cause, detail("unsupported").set("feature", feature));
    }

    private Jid subscriber(Element request) {
        Jid jid = Jid.parse(request.get("jid", ""));
        if (jid == null || !(jid.equals(client.jid()) || jid.equals(client.jid().bare()))) {
            throw BAD_REQUEST.because(
                    "the subscriber must be " + client.jid() + ", or that without its resource", detail("invalid-jid"));
        }
        return jid;
    }

    private void publish(Element request, Reply reply) {
        Node node = Node.namedBy(request);
        Address address = node.address();
        List<Element> items = request.children();
        if (items.isEmpty()) {
            items.add(new Element("item", Namespaces.PUBSUB));
        }
        Element published = new Element("publish", Namespaces.PUBSUB).set("node", node.text());
        List<Message> messages = new ArrayList<>(items.size());
        for (Element item : items) {
            List<Element> payloads = item.children();
            if (!item.is("item", Namespaces.PUBSUB)
                    || payloads.size() > 1
                    || !item.text().isBlank()) {
                throw BAD_REQUEST.because("an <item> holds one element, and no text", detail("invalid-payload"));
            }
            String id = item.get("id", "").isEmpty() ? nextItemId() : item.get("id", "");
            messages.add(Items.toMessage(address, id, payloads.isEmpty() ? null : payloads.get(0), client.now()));
            published.addChild("item").set("id", id);
        }
        client.intake().send(messages, reply.unlessRefused(() -> reply.result(answer(published))));
    }

    private String nextItemId() {
        if (itemIdPrefix == null) {
            itemIdPrefix = Long.toUnsignedString(UUID.randomUUID().getLeastSignificantBits(), Character.MAX_RADIX);
        }
        return itemIdPrefix + "-" + ++itemIds;
    }

    private void create(Element request, Reply reply) {
        Node node =
                request.get("node", "").isEmpty() ? Node.parse("instant." + UUID.randomUUID()) : Node.namedBy(request);
        Element created = new Element("create", Namespaces.PUBSUB).set("node", node.text());
        client.session()
                .destinations()
                .create(node.address(), reply.unlessRefused(() -> reply.result(answer(created))));
    }

    private void retrieve(Element request, Reply reply) {
        Node node = Node.namedBy(request);
        if (node.isQueue()) {
            throw unsupported("retrieve-items", "a queue's messages go to its subscribers alone");
        }
        if (retrievals.size() == Limits.OPEN_QUERIES) {
            throw RESOURCE_CONSTRAINT.because(Limits.OPEN_QUERIES + " requests for items are waiting already");
        }
        retrievals.add(new Retrieval(client, node, request, reply, this::retrieved));
        if (retrievals.size() == 1) {
            retrievals.element().start();
        }
    }

    private void retrieved() {
        retrievals.remove();
        if (!retrievals.isEmpty()) {
            retrievals.element().start();
        }
    }
}
