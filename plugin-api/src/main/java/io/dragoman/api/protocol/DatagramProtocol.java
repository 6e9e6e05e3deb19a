package io.dragoman.api.protocol;

import io.dragoman.api.message.Bytes;
import io.dragoman.api.protocol.advanced.OutputFraming;
import io.netty.buffer.ByteBuf;
import org.jspecify.annotations.Nullable;

/**
 * A protocol over UDP, for a listener with {@code transport = "udp"}.
 *
 * <p>Each address and port that is {@link Stranger#admit admitted} gets a {@link Connection}, which logs in and is
 * limited like any other. Each buffer that its handlers read is one datagram, unless it is empty, so it needs no
 * {@link InputDecoder}. What it writes up to each {@link OutputFraming#endFrame} is sent as one. Datagrams are dropped
 * where a stream would be held back for long.
 *
 * <p>No peer ever hangs up, so the plugin closes the connections that are idle. Unless it sets a limit on silence, the
 * host aborts one after ten minutes without input.
 */
public interface DatagramProtocol extends Protocol {
    /**
     * Looks at a datagram from an address that has no connection, and admits, answers or ignores it. The address may
     * be forged, so keep nothing. Both arguments are borrowed for this call.
     */
    void screen(ByteBuf datagram, Stranger sender);

    /** A stream is never its own. */
    @Override
    default Recognition recognize(ByteBuf firstBytes) {
        return Recognition.NOT_MINE;
    }

    /** The supposed sender of one datagram. The host implements it. */
    interface Stranger {
        /** How many times the datagram's size a {@link #reply} may be. */
        int MAX_AMPLIFICATION = 3;

        /**
         * Asks for a connection, which is served after this call and reads the datagram first.
         *
         * @param proof what the sender gave as its {@link #challenge}, if anything
         * @return false if the listener verifies addresses, and this proves nothing
         */
        boolean admit(@Nullable Bytes proof);

        /** Eight bytes to send to this address. Whoever quotes them from there within a minute can receive there. */
        Bytes challenge();

        /** Sends one datagram back. A second is dropped, as is one beyond {@link #MAX_AMPLIFICATION}. */
        void reply(Bytes datagram);
    }
}
