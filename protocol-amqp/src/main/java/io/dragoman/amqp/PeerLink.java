package io.dragoman.amqp;

import io.dragoman.api.message.Bytes;
import org.apache.qpid.proton.amqp.transport.Attach;

/** A link of a {@link PeerSession}. It lasts as long as the connection. */
abstract class PeerLink {
    final PeerSession session;
    int handle;

    PeerLink(PeerSession session) {
        this.session = session;
    }

    /** The peer's attach. One that refuses the link has no terminus, and a detach follows it. */
    abstract void onAttach(Attach attach);

    /** The fields are those after the handle. */
    void onTransfer(ValueReader fields, Bytes payload) {
        throw Fault.illegalState("a receiver cannot send a transfer");
    }

    void onDetach(String cause) {
        session.host.abort(cause);
    }
}
