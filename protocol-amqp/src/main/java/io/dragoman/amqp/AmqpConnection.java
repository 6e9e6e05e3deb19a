package io.dragoman.amqp;

import static java.util.Objects.requireNonNull;

import io.dragoman.api.message.Address;
import io.dragoman.api.protocol.Connection;
import io.dragoman.api.session.Refusal;
import io.dragoman.api.session.Session;
import io.dragoman.api.session.SessionListener;
import io.dragoman.api.session.SessionOptions;
import java.time.Duration;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.qpid.proton.amqp.Symbol;
import org.apache.qpid.proton.amqp.UnsignedInteger;
import org.apache.qpid.proton.amqp.UnsignedShort;
import org.apache.qpid.proton.amqp.security.SaslCode;
import org.apache.qpid.proton.amqp.transport.AmqpError;
import org.apache.qpid.proton.amqp.transport.Begin;
import org.apache.qpid.proton.amqp.transport.Close;
import org.apache.qpid.proton.amqp.transport.ErrorCondition;
import org.apache.qpid.proton.amqp.transport.Open;
import org.jspecify.annotations.Nullable;

/**
 * One client: it opens and closes the connection and hands each frame to its session. All of a connection's sessions
 * share one session of the broker's.
 *
 * <p>Threading: this and everything that it owns is confined to the connection's thread.
 */
final class AmqpConnection implements SessionListener {
    private static final String PRODUCT = "Dragoman";

    private final Connection host;
    private final FrameWriter frames;
    private final Login login;
    private final Unfinished unfinished;
    private final Transactions transactions = new Transactions();
    private final Unanswered unanswered = new Unanswered(null);

    /** By the client's channel. */
    private final Map<Integer, AmqpSession> sessions = new HashMap<>();

    private final BitSet ownChannels = new BitSet();
    private Phase phase = Phase.FIRST_HEADER;
    private @Nullable Session broker;
    private @Nullable AcceptedBridge bridge;
    private String containerId = "";
    private @Nullable Duration heartbeatInterval;
    private int clientChannelMax;
    private int links;

    AmqpConnection(Connection host) {
        this.host = host;
        this.frames = new FrameWriter(host);
        this.unfinished = new Unfinished(host);
        this.login = new Login(this);
    }

    Connection host() {
        return host;
    }

    FrameWriter frames() {
        return frames;
    }

    /** The broker's session, which exists once the connection is open. */
    Session broker() {
        return requireNonNull(broker);
    }

    Transactions transactions() {
        return transactions;
    }

    Unanswered unanswered() {
        return unanswered;
    }

    String containerId() {
        return containerId;
    }

    Phase phase() {
        return phase;
    }

    boolean isClosing() {
        return phase == Phase.CLOSING || phase == Phase.CLOSED;
    }

    void enter(Phase next) {
        phase = next;
    }

    void onHeader(long header) {
        if (phase == Phase.FIRST_HEADER) {
            login.onFirstHeader(header);
        } else {
            login.onSecondHeader(header);
        }
    }

    /** Takes over the body. */
    void onFrame(int channel, byte[] body) {
        if (phase == Phase.SASL) {
            login.onSaslFrame(body);
            return;
        }
        if (body.length == 0) {
            return; // a heartbeat
        }
        int payloadStart = EncodingCheck.firstValue(body);
        ValueReader frame = new ValueReader(body, 0, payloadStart);
        int performative = frame.descriptor();
        if (performative < Descriptor.OPEN || performative > Descriptor.CLOSE) {
            throw Fault.decoding("a frame does not start with a performative");
        }
        if ((performative == Descriptor.OPEN) != (phase == Phase.OPENING)) {
            throw Fault.illegalState("open must be the first frame, and come only once");
        }
        if (bridge != null) {
            bridge.onFrame(performative, frame.list(), body, payloadStart);
            return;
        }
        switch (performative) {
            case Descriptor.OPEN -> onOpen(ProtonCodec.decode(body, Open.class));
            case Descriptor.BEGIN -> onBegin(channel, ProtonCodec.decode(body, Begin.class));
            case Descriptor.END -> onEnd(channel);
            case Descriptor.CLOSE -> onClose();
            default -> session(channel).onFrame(performative, frame.list(), body, payloadStart);
        }
    }

    @Override
    public void opened(Session session, boolean resumed) {
        broker = session;
        phase = Phase.OPEN;
        writeOpen(false);
        startHeartbeats();
    }

    void startHeartbeats() {
        if (heartbeatInterval != null) {
            host.sendOutputEvery(heartbeatInterval, frames::heartbeat);
        }
        host.expectInputEvery(
                Limits.IDLE_TIMEOUT,
                () -> writeClose(frames.error(
                        Fault.limit("nothing arrived for " + Limits.IDLE_TIMEOUT.toSeconds() + " seconds"))));
    }

    @Override
    public void deleted(Address address) {
        sessions.values().forEach(session -> session.deleted(address));
    }

    @Override
    public void ended(Refusal why) {
        ErrorCondition error = Fault.of(why).toError(FrameWriter.MIN_FRAME_BYTES);
        if (broker == null) {
            writeOpen(true);
            if (why.reason() == Refusal.Reason.IN_USE) {
                // JMS clients know a client id that is in use by this form.
                error.setCondition(AmqpError.INVALID_FIELD);
                error.setInfo(Map.of(Symbol.valueOf("invalid-field"), Symbol.valueOf("container-id")));
            }
        }
        writeClose(error);
    }

    /** Tells the client what it did wrong, in whatever way this phase has, and closes. */
    void abort(Fault fault) {
        if (phase == Phase.SASL) {
            login.writeOutcome(SaslCode.AUTH);
        } else if (phase == Phase.OPENING || phase == Phase.OPEN) {
            if (phase == Phase.OPENING) {
                writeOpen(true);
            }
            writeClose(frames.error(fault));
        }
        phase = Phase.CLOSED;
        host.abort(fault.condition() + ": " + fault.description());
    }

    void freeChannel(int ownChannel) {
        ownChannels.clear(ownChannel);
    }

    /** Counts links as they come and go. */
    void countLinks(int change) {
        links += change;
        if (links > host.limits().links()) {
            throw Fault.limit("a connection has at most " + host.limits().links() + " links (limits.max_links)");
        }
    }

    Unfinished unfinished() {
        return unfinished;
    }

    long unfinishedBytes() {
        return bridge == null ? unfinished().footprint() : bridge.unfinishedBytes();
    }

    private void onOpen(Open open) {
        long maxFrameBytes = open.getMaxFrameSize().longValue();
        if (maxFrameBytes < FrameWriter.MIN_FRAME_BYTES) {
            throw Fault.invalidField("max-frame-size must be at least " + FrameWriter.MIN_FRAME_BYTES);
        }
        if (open.getContainerId() == null) {
            throw Fault.invalidField("container-id is missing");
        }
        UnsignedInteger idleMillis = open.getIdleTimeOut();
        if (idleMillis != null && idleMillis.longValue() != 0) {
            Duration idle = Duration.ofMillis(idleMillis.longValue());
            if (idle.compareTo(Limits.MIN_CLIENT_IDLE_TIMEOUT) < 0) {
                throw Fault.invalidField(
                        "idle-time-out must be at least " + Limits.MIN_CLIENT_IDLE_TIMEOUT.toMillis() + " ms");
            }
            heartbeatInterval = idle.dividedBy(2);
        }
        frames.limitFrames(maxFrameBytes);
        containerId = open.getContainerId();
        clientChannelMax = open.getChannelMax().intValue();
        if (Symbols.contains(open.getDesiredCapabilities(), Symbols.BRIDGE)) {
            bridge = new AcceptedBridge(this, open);
            phase = Phase.OPEN;
            writeOpen(false);
            return;
        }
        boolean sole = Symbols.contains(open.getDesiredCapabilities(), Symbols.SOLE_CONNECTION);
        SessionOptions.Claim claim = sole ? SessionOptions.Claim.EXCLUSIVE : SessionOptions.Claim.NONE;
        phase = Phase.WAITING;
        host.negotiation().openSession(SessionOptions.of(SessionOptions.APPLICATIONS, containerId, claim), this);
    }

    private void onBegin(int channel, Begin begin) {
        int channelMax = host.limits().sessions() - 1;
        if (channel > channelMax) {
            throw Fault.framing(
                    "channel " + channel + " is above channel-max, " + channelMax + " (limits.max_sessions)");
        }
        if (sessions.containsKey(channel) || begin.getRemoteChannel() != null) {
            throw Fault.illegalState("channel " + channel + " is in use, or answers a begin that was not sent");
        }
        int ownChannel = ownChannels.nextClearBit(0);
        if (ownChannel > clientChannelMax) {
            throw Fault.limit("the client's channel-max leaves no channel to answer on");
        }
        ownChannels.set(ownChannel);
        AmqpSession session = new AmqpSession(this, ownChannel, begin);
        sessions.put(channel, session);
        session.answerBegin(channel);
    }

    private void onEnd(int channel) {
        session(channel).onEnd();
        sessions.remove(channel);
    }

    private void onClose() {
        phase = Phase.CLOSING;
        sessions.values().forEach(AmqpSession::stopLinks);
        unanswered.whenNone(() -> broker().sync(refusal -> {
            writeClose(frames.error(Fault.ifAny(refusal)));
            host.close();
        }));
    }

    private AmqpSession session(int channel) {
        AmqpSession session = sessions.get(channel);
        if (session == null) {
            throw Fault.illegalState("no session has begun on channel " + channel);
        }
        return session;
    }

    private void writeOpen(boolean refusing) {
        Map<Symbol, Object> properties = new LinkedHashMap<>();
        properties.put(Symbol.valueOf("product"), PRODUCT);
        String version = AmqpConnection.class.getPackage().getImplementationVersion();
        if (version != null) {
            properties.put(Symbol.valueOf("version"), version);
        }
        if (refusing) {
            properties.put(Symbol.valueOf("amqp:connection-establishment-failed"), true);
        }
        Open open = new Open();
        open.setContainerId(PRODUCT);
        open.setMaxFrameSize(UnsignedInteger.valueOf(Limits.MAX_FRAME_BYTES));
        open.setChannelMax(UnsignedShort.valueOf((short) (host.limits().sessions() - 1)));
        open.setIdleTimeOut(UnsignedInteger.valueOf(Limits.IDLE_TIMEOUT.toMillis() / 2));
        open.setOfferedCapabilities(
                Symbols.ANONYMOUS_RELAY,
                Symbols.DELAYED_DELIVERY,
                Symbols.SHARED_SUBSCRIPTIONS,
                Symbols.SOLE_CONNECTION);
        if (bridge != null) {
            open.setOfferedCapabilities(Symbols.BRIDGE);
        }
        open.setProperties(properties);
        frames.write(0, open);
    }

    void writeClose(@Nullable ErrorCondition error) {
        Close close = new Close();
        close.setError(error);
        frames.write(0, close);
        phase = Phase.CLOSED;
    }
}
