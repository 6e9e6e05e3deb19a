package io.dragoman.cluster.net;

import java.net.InetSocketAddress;
import org.jspecify.annotations.Nullable;

/** Whom a node may talk to. Any thread may ask. */
public interface Peers {
    Hello own();

    /** Where a member listens; null for a stranger. It may be unresolved. */
    @Nullable
    InetSocketAddress addressOf(String node);

    /** Why a node that agrees on the settings is not let in; null if it is. */
    @Nullable
    String objectionTo(Hello other);
}
