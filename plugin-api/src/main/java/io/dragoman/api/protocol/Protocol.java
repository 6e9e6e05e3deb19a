package io.dragoman.api.protocol;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.Dialect;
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
        MINE,
        NOT_MINE,
        NEED_MORE
    }

    /** The name that a listener's {@code protocols} setting and the log use. */
    String name();

    /** The WebSocket subprotocols that carry it, best first. The host then hands over the unwrapped bytes. */
    default List<String> subprotocols() {
        return List.of();
    }

    /** Whether it can {@link Connection#startTls start TLS} itself. If not, a listener with TLS never hands it plain text. */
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

    /** Looks at what a client has sent so far, at least one byte. The buffer is borrowed and must not be consumed. */
    Recognition recognize(ByteBuf firstBytes);

    /** Takes over a connection by adding handlers to its pipeline. They then read it from its first byte. */
    void serve(Connection connection);
}
