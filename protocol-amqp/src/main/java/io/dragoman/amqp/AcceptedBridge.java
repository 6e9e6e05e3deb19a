package io.dragoman.amqp;

import static java.util.Objects.requireNonNull;

import io.dragoman.api.message.AddressPattern;
import io.dragoman.api.message.Message;
import io.dragoman.api.session.Completion;
import io.dragoman.api.session.Refusal;
import io.dragoman.api.session.Session;
import io.dragoman.api.session.SessionListener;
import io.dragoman.api.session.SessionOptions;
import io.dragoman.api.session.Settlement;
import io.dragoman.api.session.advanced.BridgeEnd;
import io.dragoman.api.session.advanced.SessionDelivery;
import java.time.Duration;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.qpid.proton.amqp.Symbol;
import org.apache.qpid.proton.amqp.UnsignedShort;
import org.apache.qpid.proton.amqp.transport.Open;
import org.jspecify.annotations.Nullable;

/**
 * The end of a {@link Tunnel} that another Dragoman has dialed. It opens the bridge's session only once that one has granted
 * credit, so that no message waits here. Confined to the connection's thread.
 */
final class AcceptedBridge implements SessionListener, BridgeEnd {
    /** The bridges of this broker's own configuration have no colon in their names. */
    private static final String NAME_PREFIX = "from:";

    private final AmqpConnection connection;
    private final SessionOptions options;
    private final PeerSession session;
    private final Tunnel tunnel;
    private @Nullable BridgeEnd broker;
    private boolean begun;

    AcceptedBridge(AmqpConnection connection, Open open) {
        this.connection = connection;
        String name = NAME_PREFIX + open.getContainerId();
        options = SessionOptions.of(BridgeEnd.NAMESPACE, name, SessionOptions.Claim.TAKE_OVER)
                .withResume(true)
                .withInstance(name)
                .withWindow((int) Math.min(number(open, Symbols.BRIDGE_WINDOW), SessionOptions.MAX_WINDOW))
                .withExpiry(Duration.ofSeconds(number(open, Symbols.BRIDGE_EXPIRY)));
        session = new PeerSession(connection.host(), connection.frames());
        tunnel = new Tunnel(session, this, (pattern, demand) -> {});
    }

    /** Takes over the body. */
    void onFrame(int performative, ValueReader fields, byte[] body, int payloadStart) {
        if ((performative == Descriptor.BEGIN) == begun) {
            throw Fault.illegalState("a bridge begins one session, first");
        }
        if (performative == Descriptor.CLOSE) {
            connection.host().close();
            return;
        }
        session.onFrame(performative, fields, body, payloadStart);
        if (!begun) {
            begun = true;
            session.begin(UnsignedShort.valueOf((short) 0));
            tunnel.attach(false, () -> connection.host().negotiation().openSession(options, this));
        }
    }

    long unfinishedBytes() {
        return tunnel.unfinishedBytes();
    }

    @Override
    public void opened(Session opened, boolean resumed) {
        broker = opened.bridge();
        connection.startHeartbeats();
        tunnel.admit();
    }

    @Override
    public void deliver(SessionDelivery delivery) {
        tunnel.pass(delivery.message(), delivery::settle);
    }

    @Override
    public void demanded(AddressPattern pattern, long demand) {
        tunnel.tellDemand(pattern, demand);
    }

    @Override
    public void ended(Refusal why) {
        connection.writeClose(connection.frames().error(Fault.of(why)));
    }

    @Override
    public void pass(Message message, Consumer<Settlement> outcome) {
        broker().pass(message, outcome);
    }

    @Override
    public void follow(AddressPattern source, long demand, Completion completion) {
        broker().follow(source, demand, completion);
    }

    @Override
    public void watchDemand(AddressPattern pattern, Completion completion) {
        broker().watchDemand(pattern, completion);
    }

    @Override
    public void dropUnfollowed() {
        broker().dropUnfollowed();
    }

    private BridgeEnd broker() {
        return requireNonNull(broker, "credit is granted only once the session is open");
    }

    private static long number(Open open, Symbol property) {
        Map<?, ?> properties = open.getProperties();
        if (properties != null && properties.get(property) instanceof Long number && number > 0) {
            return Math.min(number, SessionOptions.FOREVER.toSeconds());
        }
        throw Fault.invalidField("a bridge needs a positive long as its property " + property);
    }
}
