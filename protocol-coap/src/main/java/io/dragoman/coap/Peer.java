package io.dragoman.coap;

import io.dragoman.api.protocol.Connection;
import io.dragoman.api.session.Refusal;
import io.dragoman.api.session.Session;
import io.dragoman.api.session.SessionListener;
import io.dragoman.api.session.SessionOptions;
import io.dragoman.coap.Exchanges.Exchange;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import java.time.Duration;
import org.eclipse.californium.core.coap.CoAP.ResponseCode;
import org.eclipse.californium.core.coap.Message;
import org.eclipse.californium.core.coap.Request;
import org.jspecify.annotations.Nullable;

/**
 * The life of one address and port: its first request logs it in, and silence ends it.
 *
 * <p>Every request carries the login anew. An address alone proves nothing, since anyone can put it on a datagram.
 *
 * <p>Threading: this and everything that it owns is confined to the connection's thread.
 */
final class Peer extends SimpleChannelInboundHandler<ByteBuf> implements SessionListener {
    /** These are refused without the host's delay, so they must not be a way to try passwords. */
    static final int MAX_OTHER_LOGINS = 8;

    /** As objects, a request's options may take this many times their size. */
    private static final int FOOTPRINT_PER_OPTION_BYTE = 40;

    private final Connection connection;
    private final Timing timing;
    private final Transmitter transmitter;
    private final Exchanges exchanges;

    private Query.@Nullable Login login;
    private @Nullable Pending pending;
    private @Nullable Resources resources;
    private int otherLogins;
    private long lastInputMillis;

    /** The request that waits for the session. */
    private record Pending(Exchange exchange, Request request, Query query) {
        long footprint() {
            int payloadBytes = request.getPayloadSize();
            return 2L * payloadBytes + (long) FOOTPRINT_PER_OPTION_BYTE * (request.getBytes().length - payloadBytes);
        }
    }

    Peer(Connection connection, Timing timing) {
        this.connection = connection;
        this.timing = timing;
        transmitter = new Transmitter(connection, timing);
        exchanges = new Exchanges(connection, transmitter);
        connection.expectInputEvery(Duration.ZERO, () -> {});
        connection.schedule(timing.idleTimeout(), this::checkIdle);
    }

    @Override
    protected void channelRead0(ChannelHandlerContext context, ByteBuf datagram) {
        Message message = Wire.read(ByteBufUtil.getBytes(datagram), rejection -> Wire.send(connection, rejection));
        if (message instanceof Request request) {
            Exchange exchange = exchanges.begin(request);
            if (exchange != null) {
                handle(exchange, request);
            }
        } else if (message != null) {
            transmitter.hear(message);
        }
        lastInputMillis = connection.now();
        reportHeld();
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        dropTransfers();
        context.fireChannelInactive();
    }

    @Override
    public void opened(Session session, boolean resumed) {
        resources = new Resources(connection, session, transmitter, timing, this::reportHeld);
        Pending first = pending;
        pending = null;
        if (first != null) {
            resources.handle(first.exchange, first.request, first.query);
        }
        reportHeld();
    }

    @Override
    public void ended(Refusal why) {
        exchanges.refuseAll(why);
        if (resources != null) {
            resources.tellOfEnd(why);
        }
        if (why.reason() != Refusal.Reason.SHUTTING_DOWN) {
            connection.abort(why.description());
        }
    }

    private void handle(Exchange exchange, Request request) {
        Query query = new Query(request.getOptions().getUriQuery());
        Query.Login given = query.login();
        if (resources != null && login != null && login.isSameAs(given)) {
            resources.handle(exchange, request, query);
        } else if (isBusy(1)) {
            exchange.refuse(ResponseCode.UNAUTHORIZED, "this address and port is in use under another login");
            if (++otherLogins >= MAX_OTHER_LOGINS) {
                connection.abort(otherLogins + " of its requests had another login than the first");
            }
        } else {
            dropTransfers();
            resources = null;
            login = given;
            pending = new Pending(exchange, request, query);
            connection.negotiation().endSession();
            connection.connect(given.user(), given.password(), SessionOptions.unnamed(), this);
        }
    }

    private boolean isBusy(int requestsInHand) {
        return exchanges.openCount() > requestsInHand || (resources != null && resources.isObserving());
    }

    // A peer that does not answer the ping loses its connection, as with any confirmable message.
    private void checkIdle() {
        long silentMillis = Math.max(0, connection.now() - lastInputMillis);
        Duration left = timing.idleTimeout().minusMillis(silentMillis);
        if (left.isNegative() || left.isZero()) {
            dropTransfers();
            reportHeld();
            if (transmitter.unanswered() == 0 && isBusy(0)) {
                transmitter.sendConfirmably(Wire.empty(), Transmitter.Outcome.IGNORED);
            } else if (transmitter.unanswered() == 0) {
                connection.close();
            }
            left = timing.idleTimeout();
        }
        connection.schedule(left, this::checkIdle);
    }

    private void dropTransfers() {
        if (resources != null) {
            resources.dropTransfers();
        }
    }

    private void reportHeld() {
        long bytes = exchanges.heldBytes()
                + (pending == null ? 0 : pending.footprint())
                + (resources == null ? 0 : resources.heldBytes());
        connection.input().noteHeld(bytes);
    }
}
