package io.dragoman.amqp;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.qpid.proton.amqp.Symbol;
import org.jspecify.annotations.Nullable;

/** The symbols that mean something in an open or attach frame, and a bound on those that do not. */
final class Symbols {
    static final int MAX_LENGTH = 255;
    static final int MAX_ADMITTED = 4096;

    private static final Set<String> ADMITTED = ConcurrentHashMap.newKeySet();

    static final Symbol SOLE_CONNECTION = known("sole-connection-for-container");
    static final Symbol ANONYMOUS_RELAY = known("ANONYMOUS-RELAY");
    static final Symbol DELAYED_DELIVERY = known("DELAYED_DELIVERY");
    static final Symbol SHARED_SUBSCRIPTIONS = known("SHARED-SUBS");
    static final Symbol BRIDGE = known("dragoman:bridge");
    static final Symbol BRIDGE_WINDOW = known("dragoman:window");
    static final Symbol BRIDGE_EXPIRY = known("dragoman:expiry-seconds");
    static final Symbol PLAIN = known("PLAIN");
    static final Symbol EXTERNAL = known("EXTERNAL");
    static final Symbol ANONYMOUS = known("ANONYMOUS");
    static final Symbol QUEUE = known("queue");
    static final Symbol TOPIC = known("topic");
    static final Symbol TEMPORARY_QUEUE = known("temporary-queue");
    static final Symbol TEMPORARY_TOPIC = known("temporary-topic");
    static final Symbol SHARED = known("shared");
    static final Symbol GLOBAL = known("global");
    static final Symbol COPY = known("copy");
    static final Symbol MOVE = known("move");
    static final Symbol SELECTOR_KEY = known("jms-selector");
    static final Symbol NO_LOCAL_KEY = known("no-local");
    static final Symbol SELECTOR_FILTER = known("apache.org:selector-filter:string");
    static final Symbol NO_LOCAL_FILTER = known("apache.org:no-local-filter:list");

    static {
        ADMITTED.addAll(List.of("selector", "link-detach", "session-end", "connection-close", "never"));
        ADMITTED.addAll(List.of("priority", "exclusive", "pending-limit", "product"));
    }

    private Symbols() {}

    static boolean contains(Symbol @Nullable [] symbols, Symbol wanted) {
        return symbols != null && Arrays.asList(symbols).contains(wanted);
    }

    /**
     * Prepares a symbol for Proton-J, which keeps each one that it decodes for ever. Once too many different ones have
     * been seen, a new one, which can mean nothing to the broker, is overwritten with question marks.
     */
    static void admit(byte[] bytes, int start, int end) {
        if (end - start > MAX_LENGTH) {
            throw Fault.decoding("a symbol in a performative has at most " + MAX_LENGTH + " characters");
        }
        String name = new String(bytes, start, end - start, ISO_8859_1);
        if (ADMITTED.size() < MAX_ADMITTED) {
            ADMITTED.add(name);
        } else if (!ADMITTED.contains(name) && Descriptor.named(name) == Descriptor.UNKNOWN) {
            Arrays.fill(bytes, start, end, (byte) '?');
        }
    }

    private static Symbol known(String name) {
        ADMITTED.add(name);
        return Symbol.valueOf(name);
    }
}
