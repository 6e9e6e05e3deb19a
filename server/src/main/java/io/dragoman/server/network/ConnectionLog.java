package io.dragoman.server.network;

import io.dragoman.api.protocol.Connection;
import io.dragoman.api.protocol.ProtocolViolation;
import io.netty.handler.codec.DecoderException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What the log says of the ways in which a connection can end badly. */
final class ConnectionLog {
    private static final Logger LOG = LoggerFactory.getLogger(Connection.class);

    private ConnectionLog() {}

    static void closed(OpenConnection connection, String cause) {
        LOG.warn("Closed {}: {}", describe(connection), cause);
    }

    static void lost(OpenConnection connection, Throwable problem) {
        LOG.debug("Lost {}: {}", describe(connection), problem.getMessage());
    }

    static void fault(OpenConnection connection, Throwable thrown, boolean alreadyClosed) {
        if (alreadyClosed) {
            LOG.debug("A fault after closing {}", describe(connection), unwrap(thrown));
        } else {
            LOG.error("Closed {} after a fault in its plugin", describe(connection), unwrap(thrown));
        }
    }

    static void faultInRecognizing(String protocol, Throwable thrown) {
        LOG.error("Passed over the protocol {} after a fault in its look at a client's first bytes", protocol, thrown);
    }

    /** What the client did wrong, or null if the fault is in this program. */
    static @Nullable String violationIn(Throwable thrown) {
        Throwable problem = unwrap(thrown);
        if (problem instanceof ProtocolViolation || problem instanceof DecoderException) {
            return problem.getMessage() == null ? problem.getClass().getSimpleName() : problem.getMessage();
        }
        return null;
    }

    private static Throwable unwrap(Throwable thrown) {
        return thrown instanceof DecoderException && thrown.getCause() != null ? thrown.getCause() : thrown;
    }

    private static String describe(OpenConnection connection) {
        String protocol = connection.protocol();
        return (protocol == null ? "the" : "the " + protocol) + " connection from " + connection.peer();
    }
}
