package io.dragoman.xmpp;

import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A bound client as other connections see it. The fields that change are guarded by the {@link Directory}. */
final class Resource {
    /** An IQ that another client has asked of this one. */
    record Query(Jid asker, @Nullable String id) {}

    final Jid jid;
    final Mailbox mailbox;

    /** Whether a login proved its account's name. A broker without users takes any name. */
    final boolean proven;

    /** Runs a task on this client's thread, with its subscriptions. */
    final Consumer<Consumer<Subscriptions>> subscriptions;

    /** Those who have been sent its presence directly, and so must hear when it goes. */
    final Set<Jid> toldOfPresence = new LinkedHashSet<>();

    /** Oldest first. */
    final Map<Query, Reply> openQueries = new LinkedHashMap<>();

    /** Null while it is not available. */
    @Nullable
    Letter presence;

    int priority;

    Resource(Jid jid, boolean proven, Mailbox mailbox, Consumer<Consumer<Subscriptions>> subscriptions) {
        this.jid = jid;
        this.proven = proven;
        this.mailbox = mailbox;
        this.subscriptions = subscriptions;
    }

    Letter absence() {
        return Letter.of(Element.stanza("presence", "unavailable", jid));
    }
}
