package io.dragoman.api.protocol.advanced;

import io.dragoman.api.message.AddressPattern;
import io.dragoman.api.message.Bytes;
import io.dragoman.api.message.Message;
import io.dragoman.api.protocol.Connection;
import io.dragoman.api.session.Settlement;
import io.dragoman.api.session.advanced.BridgeEnd;
import java.time.Duration;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.pf4j.ExtensionPoint;

/**
 * The client's side of a protocol, with which a {@code [[bridge]]} reaches another broker. A plugin lists it in {@code
 * META-INF/extensions.idx}. It only translates: the host connects, retries, rewrites addresses and keeps the messages.
 */
public interface Dialer extends ExtensionPoint {
    /** What a bridge's {@code protocol} setting calls it. */
    String name();

    /** Whether it can find a {@link Kinship#DRAGOMAN}. */
    default boolean carriesDemand() {
        return false;
    }

    /**
     * Takes over a connection that the host has made and secured, and logs in. To give up, it aborts the connection. That
     * has no {@link Connection#negotiation} or {@link Connection#framing}.
     */
    void dial(Connection connection, Caller caller);

    /** How much the far side does for a bridge. */
    enum Kinship {
        /** It gives the bridge a session in the {@link BridgeEnd#NAMESPACE}. */
        DRAGOMAN,
        /** It keeps a message's properties. */
        FOREIGN,
        /** It keeps none, and sends the bridge's own messages back to it. */
        ECHOING
    }

    /** The bridge that dials. The host implements it. Use it on the connection's thread. */
    interface Caller {
        /** A name that stays the same from one connection to the next. */
        String clientId();

        /** Null if the bridge has no login. */
        @Nullable
        String user();

        /** Null if it has none. */
        @Nullable
        Bytes password();

        /** How many messages may be on their way in each direction. */
        int window();

        /** How long the far side is to keep messages for a bridge that is away. */
        Duration expiry();

        /** The host ends a connection on which nothing arrives for this long, so have the far side speak sooner. */
        Duration timeout();

        /** The far side has let the bridge in. This comes before the calls below. */
        void opened(BridgeEnd farSide, Kinship kinship);

        /**
         * A message that was {@link BridgeEnd#follow followed}, under its address on the far side.
         *
         * @param outcome hears once how to settle it there, perhaps at once or out of order. Only a Dragoman's messages
         *     are ever rejected
         */
        void arrived(Message message, Consumer<Settlement> outcome);

        /** A report for {@link BridgeEnd#watchDemand}. */
        void demanded(AddressPattern pattern, long demand);
    }
}
