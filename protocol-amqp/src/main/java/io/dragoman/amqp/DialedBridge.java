package io.dragoman.amqp;

import static java.util.Objects.requireNonNullElse;

import io.dragoman.api.message.AddressPattern;
import io.dragoman.api.message.Bytes;
import io.dragoman.api.message.Message;
import io.dragoman.api.protocol.Connection;
import io.dragoman.api.protocol.InputDecoder;
import io.dragoman.api.protocol.advanced.Dialer;
import io.dragoman.api.session.Completion;
import io.dragoman.api.session.Refusal;
import io.dragoman.api.session.Settlement;
import io.dragoman.api.session.advanced.BridgeEnd;
import io.netty.buffer.ByteBuf;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.qpid.proton.amqp.Binary;
import org.apache.qpid.proton.amqp.Symbol;
import org.apache.qpid.proton.amqp.UnsignedInteger;
import org.apache.qpid.proton.amqp.security.SaslInit;
import org.apache.qpid.proton.amqp.security.SaslMechanisms;
import org.apache.qpid.proton.amqp.transport.Open;
import org.jspecify.annotations.Nullable;

/**
 * A connection that a bridge has made: it cuts the input into frames, logs in, and finds out from the open frame whether
 * the far side is a Dragoman. Confined to the connection's thread.
 */
final class DialedBridge extends InputDecoder implements BridgeEnd {
    private static final Duration SHORTEST_HEARTBEAT = Duration.ofMillis(50);

    private final Connection host;
    private final Dialer.Caller caller;
    private final FrameWriter frames;
    private final PeerSession session;
    private Phase phase = Phase.FIRST_HEADER;

    DialedBridge(Connection host, Dialer.Caller caller) {
        super(host);
        this.host = host;
        this.caller = caller;
        frames = new FrameWriter(host);
        session = new PeerSession(host, frames);
    }

    void start() {
        host.pipeline().addLast(this);
        frames.protocolHeader(Login.SASL_HEADER);
    }

    @Override
    protected void decode(ByteBuf in) {
        if (in.readableBytes() < FrameWriter.HEADER_BYTES) {
            return;
        }
        try {
            if (phase == Phase.FIRST_HEADER || phase == Phase.SECOND_HEADER) {
                onHeader(in.readLong());
            } else {
                byte[] body = FrameDecoder.bodyOfNext(in, phase);
                if (body != null && body.length > 0) {
                    onFrame(body);
                }
            }
        } catch (Fault fault) {
            host.abort(fault.description());
        }
    }

    /** A Dragoman's message. */
    @Override
    public void pass(Message message, Consumer<Settlement> outcome) {
        caller.arrived(message, outcome);
    }

    @Override
    public void follow(AddressPattern source, long demand, Completion completion) {
        completion.done(new Refusal(Refusal.Reason.NOT_ALLOWED, "only the side that dials chooses what is forwarded"));
    }

    private void onHeader(long header) {
        if (header != (phase == Phase.FIRST_HEADER ? Login.SASL_HEADER : Login.AMQP_HEADER)) {
            throw Fault.framing("the far side does not answer in AMQP 1.0 with SASL");
        }
        phase = phase == Phase.FIRST_HEADER ? Phase.SASL : Phase.OPENING;
    }

    private void onFrame(byte[] body) {
        int payloadStart = EncodingCheck.firstValue(body);
        ValueReader frame = new ValueReader(body, 0, payloadStart);
        int performative = frame.descriptor();
        if (phase == Phase.OPEN) {
            session.onFrame(performative, frame.list(), body, payloadStart);
        } else if (phase == Phase.OPENING && performative == Descriptor.OPEN) {
            onOpen(ProtonCodec.decode(body, Open.class));
        } else if (phase == Phase.SASL && performative == Descriptor.SASL_MECHANISMS) {
            logIn(ProtonCodec.decode(body, SaslMechanisms.class).getSaslServerMechanisms());
        } else if (phase == Phase.SASL && performative == Descriptor.SASL_OUTCOME) {
            onOutcome(frame.list().unsigned(-1));
        } else {
            throw Fault.illegalState("a frame is out of place in the login");
        }
    }

    private void logIn(Symbol @Nullable [] offered) {
        String user = caller.user();
        SaslInit init = new SaslInit();
        init.setMechanism(
                user != null
                        ? Symbols.PLAIN
                        : Symbols.contains(offered, Symbols.EXTERNAL) ? Symbols.EXTERNAL : Symbols.ANONYMOUS);
        if (!Symbols.contains(offered, init.getMechanism())) {
            throw Fault.illegalState("the far side does not offer the login " + init.getMechanism() + ", only "
                    + Arrays.toString(offered));
        }
        String response = user == null
                ? ""
                : "\0" + user + "\0"
                        + requireNonNullElse(caller.password(), Bytes.EMPTY).text();
        init.setInitialResponse(new Binary(response.getBytes(StandardCharsets.UTF_8)));
        frames.sasl(init);
    }

    private void onOutcome(long code) {
        if (code != 0) {
            throw Fault.illegalState(
                    code == 1 ? "the far side has refused the login" : "the far side cannot check logins at present");
        }
        phase = Phase.SECOND_HEADER;
        Open open = new Open();
        open.setContainerId(caller.clientId());
        open.setMaxFrameSize(UnsignedInteger.valueOf(Limits.MAX_FRAME_BYTES));
        open.setIdleTimeOut(UnsignedInteger.valueOf(caller.timeout().toMillis() / 2));
        open.setDesiredCapabilities(Symbols.BRIDGE, Symbols.ANONYMOUS_RELAY);
        open.setProperties(Map.of(
                Symbols.BRIDGE_WINDOW,
                (long) caller.window(),
                Symbols.BRIDGE_EXPIRY,
                caller.expiry().toSeconds()));
        frames.protocolHeader(Login.AMQP_HEADER);
        frames.write(0, open);
    }

    private void onOpen(Open open) {
        phase = Phase.OPEN;
        frames.limitFrames(Math.max(open.getMaxFrameSize().longValue(), FrameWriter.MIN_FRAME_BYTES));
        long idleMillis =
                requireNonNullElse(open.getIdleTimeOut(), UnsignedInteger.ZERO).longValue();
        if (idleMillis > 0) {
            host.sendOutputEvery(
                    Duration.ofMillis(Math.max(idleMillis / 2, SHORTEST_HEARTBEAT.toMillis())), frames::heartbeat);
        }
        Map<?, ?> properties = requireNonNullElse(open.getProperties(), Map.of());
        if (properties.containsKey(Symbol.valueOf("amqp:connection-establishment-failed"))) {
            return; // Its close frame says why.
        }
        session.begin(null);
        if (Symbols.contains(open.getOfferedCapabilities(), Symbols.BRIDGE)) {
            Tunnel tunnel = new Tunnel(session, this, caller::demanded);
            tunnel.attach(true, () -> caller.opened(tunnel, Dialer.Kinship.DRAGOMAN));
        } else if (Symbols.contains(open.getOfferedCapabilities(), Symbols.ANONYMOUS_RELAY)) {
            String product = String.valueOf(properties.get(Symbol.valueOf("product")));
            ForeignBroker farSide = new ForeignBroker(session, caller, product);
            session.sender.attach("bridge-out", false, () -> caller.opened(farSide, Dialer.Kinship.FOREIGN));
        } else {
            throw Fault.illegalState("the far side does not offer " + Symbols.ANONYMOUS_RELAY);
        }
    }
}
