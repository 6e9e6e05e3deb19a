package io.dragoman.xmpp;

import static io.dragoman.xmpp.StanzaError.Condition.BAD_REQUEST;
import static io.dragoman.xmpp.StanzaError.Condition.JID_MALFORMED;
import static io.dragoman.xmpp.StanzaError.Condition.REMOTE_SERVER_NOT_FOUND;
import static io.dragoman.xmpp.StreamError.Condition.CONNECTION_TIMEOUT;
import static io.dragoman.xmpp.StreamError.Condition.POLICY_VIOLATION;
import static io.dragoman.xmpp.StreamError.Condition.UNSUPPORTED_STANZA_TYPE;

import io.dragoman.api.protocol.Connection;
import io.dragoman.api.session.Session;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * A client that has bound its resource. It checks each stanza's envelope and hands the stanza to the part that serves its
 * address; those parts find each other here. Confined to the connection's thread.
 */
final class Client {
    private static final Set<String> STANZAS = Set.of("iq", "message", "presence");
    private static final Set<String> IQ_TYPES = Set.of("get", "set", "result", "error");
    private static final int CHECKS_PER_IDLE_TIMEOUT = 3;

    private final Server server;
    private final Connection connection;
    private final XmlStream stream;
    private final Session session;
    private final Jid jid;
    private final Acknowledgements output;
    private final Intake intake;
    private final Mailbox mailbox;
    private final Subscriptions subscriptions;
    private final Resource resource;
    private final Chat chat;
    private final PubSub pubsub;
    private final Seats seats;
    private final Discovery discovery;
    private final Set<Tap> taps = new LinkedHashSet<>();

    private @Nullable Future<?> nextCheck;
    private boolean heard;
    private boolean leaving;

    // Normalising is slow, and a client mostly writes to one address.
    private String lastAddressText = "";
    private @Nullable Jid lastAddress;

    Client(Server server, Connection connection, XmlStream stream, Session session, Jid jid) {
        this.server = server;
        this.connection = connection;
        this.stream = stream;
        this.session = session;
        this.jid = jid;
        output = new Acknowledgements(stream);
        intake = new Intake(stream, session);
        mailbox = new Mailbox(stream, output);
        subscriptions = new Subscriptions(this);
        boolean proven = connection.negotiation().user() != null;
        resource = new Resource(jid, proven, mailbox, task -> stream.execute(() -> task.accept(subscriptions)));
        chat = new Chat(session, server.directory(), resource, subscriptions);
        pubsub = new PubSub(this);
        seats = new Seats(this);
        discovery = new Discovery(server, session, jid);
    }

    void start(boolean anonymous) {
        stream.whenEnded(this::end);
        server.directory().add(resource);
        subscriptions.start(anonymous);
        connection.expectInputEvery(
                server.idleTimeout(),
                () -> stream.writeEnd(CONNECTION_TIMEOUT.because("the client did not answer a ping")));
        heard = true;
        pingIfSilent();
    }

    Server server() {
        return server;
    }

    XmlStream stream() {
        return stream;
    }

    Session session() {
        return session;
    }

    Jid jid() {
        return jid;
    }

    Acknowledgements output() {
        return output;
    }

    Intake intake() {
        return intake;
    }

    Mailbox mailbox() {
        return mailbox;
    }

    Subscriptions subscriptions() {
        return subscriptions;
    }

    Chat chat() {
        return chat;
    }

    /** The consumers that are open. Each adds and removes itself. */
    Set<Tap> taps() {
        return taps;
    }

    boolean isLeaving() {
        return leaving;
    }

    long now() {
        return connection.now();
    }

    void noteInput() {
        heard = true;
    }

    void handle(Element element) {
        if (element.namespace().equals(Namespaces.CLIENT) && STANZAS.contains(element.name())) {
            intake.countStanza();
            handleStanza(element);
        } else if (element.is("enable", Namespaces.MANAGEMENT) && !output.isEnabled()) {
            intake.startCounting();
            output.enable();
        } else if (element.is("enable", Namespaces.MANAGEMENT) || element.is("resume", Namespaces.MANAGEMENT)) {
            stream.write(Acknowledgements.refusalOf(element));
        } else if (element.is("r", Namespaces.MANAGEMENT) && output.isEnabled()) {
            intake.acknowledgementRequested();
        } else if (element.is("a", Namespaces.MANAGEMENT) && output.isEnabled()) {
            output.acknowledge(element.get("h", ""));
        } else {
            throw UNSUPPORTED_STANZA_TYPE.because(
                    "<" + element.name() + "> in \"" + element.namespace() + "\" is not expected here");
        }
    }

    /** The client has closed its half of the stream. It gets no more messages, but the answers that it is owed. */
    void leave() {
        leaving = true;
        List.copyOf(taps).forEach(Tap::closeUnlessBrowsing);
        depart();
        intake.whenIdle(() -> session.sync(refusal -> {
            if (output.isEnabled()) {
                intake.acknowledgementRequested();
            }
            stream.close();
        }));
    }

    private void handleStanza(Element element) {
        String id = element.get("id");
        if (id != null && id.length() > Limits.ID_CHARACTERS) {
            throw POLICY_VIOLATION.because("a stanza's id may have at most " + Limits.ID_CHARACTERS + " characters");
        }
        String type = element.get("type", "");
        String toText = element.get("to");
        Jid to = toText == null ? null : parseAddress(toText);
        boolean isIq = element.name().equals("iq");
        boolean answerable = !type.equals("error") && !(isIq && type.equals("result"));
        boolean forAClient = to != null && !to.isBare() && to.domain().equals(jid.domain());
        Runnable whenAnswered = isIq && answerable && !forAClient ? intake.oweAnswer() : () -> {};
        Reply reply = new Reply(output, element.name(), id, to, jid, answerable, whenAnswered);
        try {
            if (toText != null && to == null) {
                throw JID_MALFORMED.because("\"" + toText + "\" is not an address");
            }
            Stanza stanza = new Stanza(element, type, to == null ? jid.bare() : to, reply);
            if (isIq && (id == null || !IQ_TYPES.contains(type))) {
                throw BAD_REQUEST.because("an IQ needs an id, and the type get, set, result or error");
            }
            if (stanza.isQuery() && element.children().size() != 1) {
                throw BAD_REQUEST.because("an IQ that asks something has exactly one child");
            }
            route(stanza);
        } catch (StanzaError error) {
            reply.refuse(error);
        }
    }

    private void route(Stanza stanza) {
        Jid to = stanza.to();
        if (stanza.isQuery() && discovery.answer(stanza)) {
            return;
        }
        if (to.equals(server.pubsub())) {
            pubsub.handle(stanza);
        } else if (to.domain().equals(server.roomService().domain())) {
            seats.handle(stanza);
        } else if (to.domain().equals(server.domain().domain())) {
            chat.handle(stanza);
            if (stanza.isPresence()
                    && stanza.type().equals("unavailable")
                    && stanza.reply().from() == null) {
                seats.leaveAll();
            }
        } else if (to.domain().equals(server.pubsub().domain())) {
            throw stanza.notOffered();
        } else {
            throw REMOTE_SERVER_NOT_FOUND.because("this server does not talk to others, such as " + to.domain());
        }
    }

    private @Nullable Jid parseAddress(String text) {
        if (!text.equals(lastAddressText)) {
            lastAddress = Jid.parse(text);
            lastAddressText = lastAddress == null ? "" : text;
        }
        return lastAddress;
    }

    // A client need not send keep-alives, but it must answer a ping.
    private void pingIfSilent() {
        if (!heard && !leaving) {
            output.send(Element.stanza("iq", "get", server.domain())
                    .set("id", "ping-" + now())
                    .set("to", jid)
                    .add(new Element("ping", Namespaces.PING)));
        }
        heard = false;
        nextCheck = stream.schedule(server.idleTimeout().dividedBy(CHECKS_PER_IDLE_TIMEOUT), this::pingIfSilent);
    }

    private void depart() {
        mailbox.close();
        server.directory().remove(resource);
        seats.vacateAll();
    }

    private void end() {
        if (nextCheck != null) {
            nextCheck.cancel(false);
        }
        output.end();
        depart();
    }
}
