package io.dragoman.xmpp;

import static io.dragoman.xmpp.StanzaError.Condition.FEATURE_NOT_IMPLEMENTED;
import static io.dragoman.xmpp.StanzaError.Condition.ITEM_NOT_FOUND;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.AddressPattern;
import io.dragoman.api.session.Session;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Answers service discovery (XEP-0030) and pings (XEP-0199) for the server, its two services, the rooms and the client's
 * own account. Long lists come in pages (XEP-0059). Confined to the connection's thread.
 */
final class Discovery {
    private static final List<String> COMMON_FEATURES =
            List.of(Namespaces.DISCO_INFO, Namespaces.DISCO_ITEMS, Namespaces.PING);
    private static final List<String> PUBSUB_FEATURES = Stream.concat(
                    Stream.of(Namespaces.PUBSUB, Namespaces.PAGING),
                    PubSub.FEATURES.stream().map(feature -> Namespaces.PUBSUB + "#" + feature))
            .toList();
    private static final List<String> ROOM_FEATURES = List.of(
            Namespaces.MUC,
            Namespaces.MUC + "#stable_id",
            Namespaces.MUC + "#self-ping-optimization",
            "muc_open",
            "muc_public",
            "muc_semianonymous",
            "muc_unmoderated",
            "muc_unsecured");

    private final Server server;
    private final Session session;
    private final Jid account;

    Discovery(Server server, Session session, Jid client) {
        this.server = server;
        this.session = session;
        account = client.bare();
    }

    /** Says whether the query was one of these. Throws {@link StanzaError}. */
    boolean answer(Stanza query) {
        Jid to = query.to();
        boolean ours = to.equals(server.domain())
                || to.equals(server.pubsub())
                || to.equals(account)
                || (to.isBare() && to.domain().equals(server.roomService().domain()));
        if (ours && query.asks("get", "ping", Namespaces.PING)) {
            query.reply().result(null);
        } else if (ours && query.asks("get", "query", Namespaces.DISCO_INFO)) {
            describe(to, nodeIn(query), query.reply());
        } else if (ours && query.asks("get", "query", Namespaces.DISCO_ITEMS)) {
            listItems(to, nodeIn(query), query);
        } else {
            return false;
        }
        return true;
    }

    private @Nullable Node nodeIn(Stanza query) {
        String node = query.payload().get("node", "");
        if (!node.isEmpty() && !query.to().equals(server.pubsub())) {
            throw ITEM_NOT_FOUND.because(query.to() + " has no nodes");
        }
        return node.isEmpty() ? null : Node.parse(node);
    }

    private void describe(Jid entity, @Nullable Node node, Reply reply) {
        if (node != null) {
            answerIfExists(node, info("pubsub", "leaf", null, List.of(Namespaces.PUBSUB)), reply);
        } else if (entity.equals(server.domain())) {
            reply.result(info("server", "im", "Dragoman", List.of()));
        } else if (entity.equals(account)) {
            reply.result(info("account", "registered", null, List.of()));
        } else if (entity.equals(server.pubsub())) {
            reply.result(info("pubsub", "service", "Queues and topics", PUBSUB_FEATURES));
        } else if (entity.isDomain()) {
            reply.result(info("conference", "text", "Topics", List.of(Namespaces.MUC, Namespaces.PAGING)));
        } else {
            String name = XmlText.toLabel(RoomNames.topicOf(entity).name());
            reply.result(info("conference", "text", name, ROOM_FEATURES));
        }
    }

    private static Element info(String category, String type, @Nullable String name, List<String> features) {
        Element info = new Element("query", Namespaces.DISCO_INFO);
        info.addChild("identity").set("category", category).set("type", type).set("name", name);
        Stream.concat(COMMON_FEATURES.stream(), features.stream())
                .forEach(feature -> info.addChild("feature").set("var", feature));
        return info;
    }

    private void listItems(Jid entity, @Nullable Node node, Stanza query) {
        Element items = new Element("query", Namespaces.DISCO_ITEMS);
        if (node != null) {
            answerIfExists(node, items, query.reply());
        } else if (entity.equals(server.pubsub())) {
            new Page(query, this::nodeItem).fill(List.of(Address.Kind.QUEUE, Address.Kind.TOPIC));
        } else if (entity.equals(server.roomService())) {
            new Page(query, this::roomItem).fill(List.of(Address.Kind.TOPIC));
        } else {
            if (entity.equals(server.domain())) {
                items.addChild("item").set("jid", server.pubsub());
                items.addChild("item").set("jid", server.roomService());
            }
            query.reply().result(items);
        }
    }

    // Some libraries look a node up before they let anyone subscribe, so a wildcard always exists.
    private void answerIfExists(Node node, Element answer, Reply reply) {
        answer.set("node", node.text());
        if (node.hasWildcard()) {
            reply.result(answer);
            return;
        }
        session.destinations().list(node.pattern(), null, 1, found -> {
            if (found.isEmpty()) {
                reply.refuse(ITEM_NOT_FOUND.because(node.address() + " does not exist"));
            } else {
                reply.result(answer);
            }
        });
    }

    private Element nodeItem(Address address) {
        return new Element("item", Namespaces.DISCO_ITEMS)
                .set("jid", server.pubsub())
                .set("node", Node.spell(address));
    }

    private @Nullable Element roomItem(Address topic) {
        Jid room = RoomNames.roomOf(topic, server.roomService());
        return room == null
                ? null
                : new Element("item", Namespaces.DISCO_ITEMS)
                        .set("jid", room)
                        .set("name", XmlText.toLabel(topic.name()));
    }

    /** One answer's worth of destinations, of one kind after another. */
    private final class Page {
        private final Reply reply;
        private final Function<Address, @Nullable Element> toItem;
        private final List<Address> found = new ArrayList<>();
        private final boolean asked;
        private final int size;
        private final @Nullable Address after;

        Page(Stanza query, Function<Address, @Nullable Element> toItem) {
            this.reply = query.reply();
            this.toItem = toItem;
            Element set = query.payload().child("set", Namespaces.PAGING);
            Element max = set == null ? null : set.child("max");
            Element last = set == null ? null : set.child("after");
            if (set != null && (set.child("before") != null || set.child("index") != null)) {
                throw FEATURE_NOT_IMPLEMENTED.because("pages go forwards only, with <after>");
            }
            asked = set != null;
            size = max == null ? Limits.PAGE : (int) Math.min(Limits.PAGE, Element.count(max.text(), "max"));
            after = last == null ? null : Node.toAddress(last.text());
        }

        void fill(List<Address.Kind> kinds) {
            if (kinds.isEmpty() || found.size() == size) {
                send();
                return;
            }
            Address.Kind kind = kinds.get(0);
            List<Address.Kind> rest = kinds.subList(1, kinds.size());
            if (after != null && rest.contains(after.kind())) {
                fill(rest);
                return;
            }
            String from = after != null && after.kind() == kind ? after.name() : null;
            session.destinations()
                    .list(new AddressPattern(kind, List.of(), true), from, size - found.size(), addresses -> {
                        found.addAll(addresses);
                        fill(rest);
                    });
        }

        private void send() {
            Element items = new Element("query", Namespaces.DISCO_ITEMS);
            found.forEach(address -> items.add(toItem.apply(address)));
            Element set = new Element("set", Namespaces.PAGING);
            if (!found.isEmpty()) {
                set.addChild("first").addText(Node.spell(found.get(0)));
                set.addChild("last").addText(Node.spell(found.get(found.size() - 1)));
            }
            reply.result(items.add(asked || found.size() == size ? set : null));
        }
    }
}
