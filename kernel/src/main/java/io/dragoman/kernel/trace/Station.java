package io.dragoman.kernel.trace;

import io.dragoman.api.message.Address;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The destinations of one kind that share a first segment, and what each protocol sent to them and got from them. */
public final class Station {
    final Address.Kind kind;
    final long[] received = new long[Traffic.MAX_PROTOCOLS];
    final long[] delivered = new long[Traffic.MAX_PROTOCOLS];

    /** Whether one of its destinations has had more than one segment. */
    boolean deep;

    // Null for the station of all that found no place of their own.
    private final @Nullable String segment;

    Station(Address.Kind kind, @Nullable String segment) {
        this.kind = kind;
        this.segment = segment;
    }

    /** Whether a topic is certainly this station's. It allocates nothing. */
    public boolean covers(Address topic) {
        String name = topic.name();
        return segment != null
                && name.startsWith(segment)
                && (name.length() == segment.length() || name.charAt(segment.length()) == '.');
    }

    public void countReceived(Party sender) {
        received[sender.slot()]++;
    }

    public void countDelivered(Party receiver) {
        delivered[receiver.slot()]++;
    }

    Flow.Node node() {
        String word = kind.name().toLowerCase(Locale.ROOT);
        return segment == null
                ? new Flow.Node("other:" + word, word, "other " + word + "s")
                : new Flow.Node(word + ":" + segment, word, kind.scheme() + segment + (deep ? ".>" : ""));
    }
}
