package io.dragoman.api.protocol;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.Dialect;
import io.dragoman.api.protocol.advanced.Negotiation;
import io.dragoman.api.settings.Settings;
import io.netty.buffer.ByteBuf;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.pf4j.ExtensionPoint;

/**
 * A wire protocol. A plugin implements it in a public class with a public constructor, and lists that class in {@code
 * META-INF/extensions.idx}. One instance serves all connections, from several threads.
 */
public interface Protocol extends ExtensionPoint {
    /** Whether a connection's first bytes belong to a protocol. */
    enum Recognition {
        /** They do. */
        MINE,
        /** They do not, whatever follows. */
        NOT_MINE,
        /** They are too few to tell. */
        NEED_MORE;

        /** Claims the bytes if they start with one of these prefixes, in which each character stands for one byte. */
        public static Recognition ofPrefix(ByteBuf firstBytes, String... prefixes) {
            Recognition best = NOT_MINE;
            for (String prefix : prefixes) {
                int known = Math.min(firstBytes.readableBytes(), prefix.length());
                int same = 0;
                while (same < known
                        && firstBytes.getUnsignedByte(firstBytes.readerIndex() + same) == prefix.charAt(same)) {
                    same++;
                }
                if (same == prefix.length()) {
                    return MINE;
                }
                if (same == known) {
                    best = NEED_MORE;
                }
            }
            return best;
        }
    }

    /** The name that a listener's {@code protocols} setting and the log use. */
    String name();

    /** Looks at what a client has sent so far, at least one byte. The buffer is borrowed and must not be consumed. */
    Recognition recognize(ByteBuf firstBytes);

    /** Takes over a connection by adding handlers to its pipeline. They then read it from its first byte. */
    void serve(Connection connection);

    /** The WebSocket subprotocols that carry it, best first. The host then hands over the unwrapped bytes. */
    default List<String> subprotocols() {
        return List.of();
    }

    /** Whether it can {@link Negotiation#startTls start TLS} itself. If not, a listener with TLS never hands it plain text. */
    default boolean startsTls() {
        return false;
    }

    /**
     * Whether its clients wait to be greeted, and so have no first bytes to be known by. It is then given each connection
     * to a listener that names it alone, and each WebSocket to the path {@code /NAME}, before anything has arrived.
     */
    default boolean speaksFirst() {
        return false;
    }

    /** Reads the plugin's settings, once, before any connection. It is also called merely to check a configuration. */
    default void configure(Settings settings) {}

    /** How its clients write this address, for people to read. Null if they have no way to. */
    default @Nullable String spell(Address address) {
        return address.toString();
    }

    /** What its receivers cannot be shown: one entry, or the newest first if its versions differ. Empty if unknown. */
    default List<Dialect> dialects() {
        return List.of();
    }
}
