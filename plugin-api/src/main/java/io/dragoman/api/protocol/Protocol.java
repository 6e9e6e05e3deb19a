package io.dragoman.api.protocol;

import io.netty.buffer.ByteBuf;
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

    /** Looks at what a client has sent so far, at least one byte. The buffer is borrowed and must not be consumed. */
    Recognition recognize(ByteBuf firstBytes);

    /** Takes over a connection by adding handlers to its pipeline. They then read it from its first byte. */
    void serve(Connection connection);
}
