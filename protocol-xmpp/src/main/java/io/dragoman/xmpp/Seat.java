package io.dragoman.xmpp;

import static java.util.Objects.requireNonNull;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.AddressPattern;
import io.dragoman.api.message.Bytes;
import io.dragoman.api.message.Message;
import io.dragoman.api.session.ConsumerOptions;
import io.dragoman.api.session.Delivery;
import io.dragoman.api.session.Refusal;
import io.dragoman.xmpp.XmlWriter.Scope;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * One client's place in one room. Joining subscribes to the topic, and only then does the client hear, in the order of
 * XEP-0045, of the occupants, of itself, of the history and of the subject. Confined to the connection's thread.
 */
final class Seat implements Tap.Outlet {
    private static final Bytes END_OF_MESSAGE = Bytes.utf8("</message>");
    private static final int OWN_PRESENCE = 110;
    private static final int NEW_NICKNAME = 303;
    private static final int REMOVED_FOR_A_FAULT = 333;

    private final Client client;
    private final Rooms rooms;
    private final Address topic;
    private final Rooms.Occupant occupant;
    private final Runnable whenVacated;
    private final Bytes head;
    private final LongSupplier clock;

    private Jid nickname;
    private Bytes status = Bytes.EMPTY;
    private @Nullable Tap tap;
    private boolean announced;

    /** Takes the nickname, or throws {@link StanzaError}. */
    Seat(Client client, Jid nickname, Runnable whenVacated) {
        this.client = client;
        this.nickname = nickname;
        this.whenVacated = whenVacated;
        rooms = client.server().rooms();
        topic = RoomNames.topicOf(nickname);
        clock = client::now;
        head = client.stream()
                .startMessage("groupchat", client.jid())
                .markup(" from='")
                .value(nickname.bare().toString())
                .toCompactBytes();
        occupant = new Rooms.Occupant(client.jid(), client.mailbox(), nickname);
        rooms.reserve(occupant);
    }

    Address topic() {
        return topic;
    }

    Jid nickname() {
        return nickname;
    }

    /** Joins, or starts afresh for a client that has lost track of the room. */
    void join(Bytes shownStatus, History history, Reply reply) {
        status = shownStatus;
        if (tap != null) {
            tap.close();
        }
        Tap joining = new Tap(client, this, false);
        tap = joining;
        joining.open(ConsumerOptions.of(AddressPattern.exactly(topic)), new Arrival(history), refusal -> {
            if (!joining.equals(tap)) {
                return;
            }
            if (refusal != null) {
                vacate();
                reply.refuse(StanzaError.of(refusal));
                return;
            }
            announced = true;
            client.mailbox().writeAll(); // It may hold older news of this room.
            rooms.announce(occupant, Letter.of(presence(null)))
                    .forEach(other -> client.mailbox().write(other, client.jid()));
            sendOwn(presence(null).set("id", reply.id()));
        });
    }

    /** Throws {@link StanzaError}. */
    void rename(Jid wanted) {
        if (wanted.equals(nickname)) {
            return;
        }
        rooms.rename(occupant, wanted, Letter.of(renaming(wanted)));
        if (announced) {
            sendOwn(renaming(wanted));
        }
        nickname = wanted;
    }

    void update(Bytes shownStatus, @Nullable String id) {
        status = shownStatus;
        if (announced) {
            rooms.announce(occupant, Letter.of(presence(null)));
            sendOwn(presence(null).set("id", id));
        }
    }

    /** Shows a message to the occupants alone. Throws {@link StanzaError}. */
    void relay(Element message) {
        Letter letter = Letter.notice(message.set("from", nickname));
        rooms.offerToOthers(occupant, letter);
        client.mailbox().write(letter, client.jid());
    }

    void leave(Bytes lastStatus, @Nullable String id) {
        status = lastStatus;
        rooms.leave(occupant, Letter.of(presence("unavailable")));
        vacate();
        sendOwn(presence("unavailable").set("id", id));
    }

    /** Leaves without a word to the client. */
    void vacate() {
        // After a lost connection the tap is left to the kernel, which counts what is unacknowledged as failed.
        if (tap != null && !client.stream().hasEnded()) {
            tap.close();
        }
        tap = null;
        rooms.leave(occupant, Letter.of(presence(nickname, "unavailable", Bytes.EMPTY)));
        whenVacated.run();
    }

    @Override
    public void write(Delivery delivery) {
        client.stream().write(head, client.server().roomMessages().get(delivery, clock), END_OF_MESSAGE);
    }

    @Override
    public void ended(Refusal why) {
        vacate();
        Element absence = presence(nickname, "unavailable", Bytes.EMPTY);
        if (why.reason() == Refusal.Reason.DELETED) {
            details(absence).addChild("destroy").addChild("reason").addText(XmlText.excerpt(why.description()));
        } else {
            details(absence).addChild("status").set("code", REMOVED_FOR_A_FAULT);
        }
        sendOwn(absence);
    }

    private void sendOwn(Element presence) {
        details(presence).addChild("status").set("code", OWN_PRESENCE);
        client.output().send(presence.set("to", client.jid()));
    }

    private Element renaming(Jid wanted) {
        Element presence = presence(nickname, "unavailable", Bytes.EMPTY);
        requireNonNull(details(presence).child("item"))
                .set("role", "participant")
                .set("nick", wanted.resource());
        details(presence).addChild("status").set("code", NEW_NICKNAME);
        return presence;
    }

    private Element presence(@Nullable String type) {
        return presence(nickname, type, status);
    }

    private static Element presence(Jid from, @Nullable String type, Bytes status) {
        Element details = new Element("x", Namespaces.MUC_USER);
        details.addChild("item").set("affiliation", "none").set("role", type == null ? "participant" : "none");
        return Element.stanza("presence", type, from).addMarkup(status).add(details);
    }

    private static Element details(Element presence) {
        return requireNonNull(presence.child("x", Namespaces.MUC_USER));
    }

    /** Sends the history that the client asked for and then the subject, by which a client knows that it is in. */
    private final class Arrival implements Tap.Past {
        private final long notBefore;
        private final Latest kept;
        private final boolean wantsAll;

        Arrival(History history) {
            notBefore = history.notBefore();
            wantsAll = history.maxStanzas() == Long.MAX_VALUE && history.maxBytes() == Long.MAX_VALUE;
            kept = new Latest(history.maxStanzas(), history.maxBytes());
        }

        @Override
        public void add(Delivery delivery) {
            Message message = delivery.message();
            if (message.createdAt() == 0 || message.createdAt() >= notBefore) {
                kept.add(new XmlWriter()
                        .markup(head)
                        .markup(client.server().roomMessages().get(delivery, clock))
                        .element(Items.delay(message, nickname.bare(), client.now()), Scope.NONE)
                        .markup(END_OF_MESSAGE)
                        .toCompactBytes());
            }
            if (wantsAll) {
                kept.drainTo(this::send);
            }
        }

        private void send(Bytes stanza) {
            client.stream().write(stanza);
            client.output().endStanza(null);
        }

        @Override
        public void complete() {
            kept.drainTo(this::send);
            Element subject = Element.stanza("message", "groupchat", nickname.bare());
            subject.set("to", client.jid()).addChild("subject").addText(Node.spell(topic));
            client.output().send(subject);
        }
    }
}
