package io.dragoman.xmpp;

import static io.dragoman.xmpp.StanzaError.Condition.BAD_REQUEST;
import static io.dragoman.xmpp.StanzaError.Condition.FEATURE_NOT_IMPLEMENTED;
import static io.dragoman.xmpp.StanzaError.Condition.FORBIDDEN;
import static io.dragoman.xmpp.StanzaError.Condition.NOT_ALLOWED;

import io.dragoman.api.access.Right;
import io.dragoman.api.message.Address;
import io.dragoman.api.session.Session;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * One client's stanzas to the server and to other clients, by the rules of RFC 6121 for a server with empty rosters and
 * no storage. Confined to the connection's thread.
 */
final class Chat {
    private static final String ACCOUNT_TOPICS = "$chat.";

    private final Session session;
    private final Directory directory;
    private final Resource self;
    private final Subscriptions subscriptions;

    Chat(Session session, Directory directory, Resource self, Subscriptions subscriptions) {
        this.session = session;
        this.directory = directory;
        this.self = self;
        this.subscriptions = subscriptions;
    }

    void handle(Stanza stanza) {
        stanza.element().set("from", self.jid);
        if (stanza.isMessage()) {
            message(stanza);
        } else if (stanza.isPresence()) {
            presence(stanza);
        } else if (!stanza.isQuery()) {
            Resource.Query query =
                    new Resource.Query(stanza.to(), stanza.reply().id());
            if (!directory.owes(self, query)) {
                requireRightToReach(stanza.to());
            }
            directory.answer(self, query, Letter.of(stanza.element()));
        } else if (stanza.to().isBare()) {
            queryToServer(stanza);
        } else {
            requireRightToReach(stanza.to());
            directory.ask(stanza.to(), Letter.of(stanza.element()), stanza.reply());
        }
    }

    /** Posts a message. Its sender gets an error, now or later, unless it reaches at least one of the mailboxes' clients. */
    void post(Stanza message, List<Mailbox> mailboxes, Jid to) {
        Reply reply = message.reply();
        Jid named = message.to();
        if (mailboxes.isEmpty()) {
            throw Directory.gone(named);
        }
        AtomicInteger chances = new AtomicInteger(mailboxes.size());
        Letter letter = Letter.of(message.element()).ifLost(() -> {
            if (chances.decrementAndGet() == 0) {
                directory.bounce(reply, Directory.gone(named));
            }
        });
        for (Mailbox mailbox : mailboxes) {
            if (!mailbox.offer(letter, to) && chances.decrementAndGet() == 0) {
                throw Directory.full(named);
            }
        }
    }

    /** These stanzas never pass the kernel, so its rules are asked about a topic that stands for the account. */
    private void requireRightToReach(Jid to) {
        if (to.local().isEmpty() || to.bare().equals(self.jid.bare())) {
            return;
        }
        Address topic = Address.topic(ACCOUNT_TOPICS + to.local().replace('.', '/'));
        if (!session.destinations().may(Right.SEND, topic)) {
            throw FORBIDDEN.because("that takes the right to send to " + topic);
        }
    }

    private void message(Stanza stanza) {
        Jid to = stanza.to();
        requireRightToReach(to);
        Resource exact = directory.find(to);
        List<Resource> readers;
        if (exact != null) {
            readers = List.of(exact);
        } else {
            readers = switch (stanza.type()) {
                case "error", "groupchat" -> List.of();
                case "headline" -> to.isBare() ? directory.readersOf(to, true) : List.of();
                default -> directory.readersOf(to.bare(), false);
            };
        }
        post(stanza, readers.stream().map(reader -> reader.mailbox).toList(), to);
    }

    private void presence(Stanza stanza) {
        boolean directed = stanza.reply().from() != null;
        switch (stanza.type()) {
            case "", "unavailable" -> {
                boolean available = stanza.type().isEmpty();
                Letter presence = Letter.notice(stanza.element());
                if (directed) {
                    requireRightToReach(stanza.to());
                    directory.direct(self, stanza.to(), presence, available);
                } else if (available) {
                    announce(presence, priorityIn(stanza.element()));
                } else {
                    directory.withdraw(self, presence);
                }
            }
            case "subscribe" -> throw noContacts();
            case "subscribed", "unsubscribe", "unsubscribed", "probe", "error" -> {
                // With empty rosters there is nothing for these to change or to reveal.
            }
            default -> throw BAD_REQUEST.because("a presence cannot have the type \"" + stanza.type() + "\"");
        }
    }

    private void announce(Letter presence, int priority) {
        directory.announce(self, presence, priority);
        if (priority >= 0) {
            subscriptions.becameAvailable();
        }
    }

    private static int priorityIn(Element presence) {
        Element priority = presence.child("priority");
        try {
            return priority == null ? 0 : Byte.parseByte(priority.text().strip());
        } catch (NumberFormatException outOfRange) {
            throw BAD_REQUEST.because("a priority is a whole number from -128 to 127");
        }
    }

    private void queryToServer(Stanza stanza) {
        if (!stanza.to().isDomain() && !stanza.to().equals(self.jid.bare())) {
            throw stanza.notOffered();
        }
        if (stanza.asks("get", "query", Namespaces.ROSTER)) {
            stanza.reply().result(new Element("query", Namespaces.ROSTER));
        } else if (stanza.asks("set", "query", Namespaces.ROSTER)) {
            throw noContacts();
        } else if (stanza.asks("set", "session", Namespaces.SESSION)) {
            stanza.reply().result(null);
        } else if (stanza.asks("set", "bind", Namespaces.BIND)) {
            throw NOT_ALLOWED.because("this stream has its resource already");
        } else {
            throw stanza.notOffered();
        }
    }

    private static StanzaError noContacts() {
        return FEATURE_NOT_IMPLEMENTED.because("this server keeps no contacts");
    }
}
