package io.dragoman.server.network;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Counts what each protocol's code has thrown on its connections. It keeps only text, which holds no plugin's class. */
public final class Faults {
    private final Map<String, Tally> byProtocol = new ConcurrentHashMap<>();

    /** How many there have been, and the stack trace of the latest. */
    public record Tally(long count, String latest) {
        public static final Tally NONE = new Tally(0, "");

        public Tally plus(Tally later) {
            return later.count == 0 ? this : new Tally(count + later.count, later.latest);
        }
    }

    /** Since the broker started, over all versions of the protocol. Any thread may ask. */
    public Tally of(String protocol) {
        return byProtocol.getOrDefault(protocol, Tally.NONE);
    }

    /** Logs one, too. */
    void report(OpenConnection connection, Throwable thrown, boolean alreadyClosed) {
        ConnectionLog.fault(connection, thrown, alreadyClosed);
        String protocol = connection.protocol();
        if (protocol != null) {
            count(protocol, thrown);
        }
    }

    /** The same for one in looking at a client's first bytes. */
    void reportInRecognizing(String protocol, Throwable thrown) {
        ConnectionLog.faultInRecognizing(protocol, thrown);
        count(protocol, thrown);
    }

    private void count(String protocol, Throwable thrown) {
        StringWriter trace = new StringWriter();
        thrown.printStackTrace(new PrintWriter(trace));
        byProtocol.merge(protocol, new Tally(1, trace.toString()), Tally::plus);
    }
}
