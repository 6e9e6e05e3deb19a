package io.dragoman.server.network;

import io.dragoman.api.session.SessionListener;
import io.dragoman.api.session.SessionOptions;
import io.dragoman.kernel.link.SessionHandle;
import io.dragoman.kernel.link.Wire;

/** The way from one event loop to the kernel. */
@FunctionalInterface
public interface Sessions {
    /** Asks for a session. Call it on that loop, where the listener will hear the answer. */
    SessionHandle open(SessionOptions options, SessionListener listener, Wire wire);
}
