package io.dragoman.kernel.link;

import io.dragoman.api.session.SessionListener;
import io.dragoman.api.session.SessionOptions;

/** One network thread's way to the kernel. It carries the requests of all that thread's connections in batches. */
public interface Shuttle {
    /** Asks for a session. Call it on that thread; the listener hears the answer there. */
    SessionHandle open(SessionOptions options, SessionListener listener, Wire wire);
}
