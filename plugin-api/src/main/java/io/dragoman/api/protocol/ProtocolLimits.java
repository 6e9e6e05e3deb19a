package io.dragoman.api.protocol;

import io.dragoman.api.message.Values;

/**
 * The limits that a plugin enforces as it decodes, wherever its protocol has such a thing. They are the same for all
 * connections.
 *
 * @param headers the most headers or properties of one message
 * @param headerBytes what those may add up to, as they are sent
 * @param nesting how deep lists, maps or elements may nest, at most {@link Values#MAX_DEPTH}
 * @param links the most links on one connection, or the most of each of producers and consumers
 * @param sessions the most sessions on one connection, for a protocol that has its own
 */
public record ProtocolLimits(int headers, int headerBytes, int nesting, int links, int sessions) {
    /** Those of a broker whose configuration sets none. */
    public static final ProtocolLimits DEFAULT = new ProtocolLimits(1024, 512 << 10, Values.MAX_DEPTH, 65_536, 8192);
}
