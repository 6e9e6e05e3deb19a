package io.dragoman.server.network;

import io.dragoman.api.session.SessionListener;
import io.dragoman.api.session.SessionOptions;
import io.dragoman.kernel.link.SessionHandle;
import io.dragoman.kernel.link.Wire;
import java.util.concurrent.atomic.AtomicInteger;

/** The kernel's side of one session, which answers only when the test says so. */
final class ScriptedSession implements Sessions, SessionHandle {
    final AtomicInteger drains = new AtomicInteger();
    volatile SessionListener listener;
    volatile Wire wire;
    volatile boolean closed;

    @Override
    public SessionHandle open(SessionOptions options, SessionListener asking, Wire carrier) {
        listener = asking;
        wire = carrier;
        return this;
    }

    /** Call it on the connection's thread. */
    void grant() {
        listener.opened(null, false);
        wire.flush();
    }

    @Override
    public void socketDrained() {
        drains.incrementAndGet();
    }

    @Override
    public void close() {
        closed = true;
    }
}
