package io.dragoman.api.protocol;

import io.dragoman.api.message.Values;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The limits that a plugin enforces as it decodes, wherever its protocol has such a thing. They are the same for all
 * connections. It is immutable: each {@code with} method returns a copy.
 */
public final class ProtocolLimits {
    /** Those of a broker whose configuration sets none. */
    public static final ProtocolLimits DEFAULT = new ProtocolLimits(1024, 512 << 10, Values.MAX_DEPTH, 65_536, 8192);

    private final int headers;
    private final int headerBytes;
    private final int nesting;
    private final int links;
    private final int sessions;

    private ProtocolLimits(int headers, int headerBytes, int nesting, int links, int sessions) {
        this.headers = headers;
        this.headerBytes = headerBytes;
        this.nesting = nesting;
        this.links = links;
        this.sessions = sessions;
    }

    /** The most headers or properties of one message. */
    public int headers() {
        return headers;
    }

    /** What those may add up to, as they are sent. */
    public int headerBytes() {
        return headerBytes;
    }

    /** How deep lists, maps or elements may nest: at most {@link Values#MAX_DEPTH}. */
    public int nesting() {
        return nesting;
    }

    /** The most links on one connection, or the most of each of producers and consumers. */
    public int links() {
        return links;
    }

    /** The most sessions on one connection, for a protocol that has its own. */
    public int sessions() {
        return sessions;
    }

    /** Sets {@link #headers}. */
    public ProtocolLimits withHeaders(int headers) {
        return new ProtocolLimits(headers, headerBytes, nesting, links, sessions);
    }

    /** Sets {@link #headerBytes}. */
    public ProtocolLimits withHeaderBytes(int headerBytes) {
        return new ProtocolLimits(headers, headerBytes, nesting, links, sessions);
    }

    /** Sets {@link #nesting}. */
    public ProtocolLimits withNesting(int nesting) {
        return new ProtocolLimits(headers, headerBytes, nesting, links, sessions);
    }

    /** Sets {@link #links}. */
    public ProtocolLimits withLinks(int links) {
        return new ProtocolLimits(headers, headerBytes, nesting, links, sessions);
    }

    /** Sets {@link #sessions}. */
    public ProtocolLimits withSessions(int sessions) {
        return new ProtocolLimits(headers, headerBytes, nesting, links, sessions);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof ProtocolLimits that
                && headers == that.headers
                && headerBytes == that.headerBytes
                && nesting == that.nesting
                && links == that.links
                && sessions == that.sessions;
    }

    @Override
    public int hashCode() {
        return Objects.hash(headers, headerBytes, nesting, links, sessions);
    }

    @Override
    public String toString() {
        return "ProtocolLimits" + Arrays.asList(headers, headerBytes, nesting, links, sessions);
    }
}
