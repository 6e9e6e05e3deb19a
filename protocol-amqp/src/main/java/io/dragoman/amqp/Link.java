package io.dragoman.amqp;

import static java.util.Objects.requireNonNull;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.Bytes;
import io.dragoman.api.session.Completion;
import io.dragoman.api.session.Refusal;
import io.dragoman.api.session.Session;
import org.apache.qpid.proton.amqp.UnsignedInteger;
import org.apache.qpid.proton.amqp.transport.AmqpError;
import org.apache.qpid.proton.amqp.transport.Attach;
import org.apache.qpid.proton.amqp.transport.Detach;
import org.apache.qpid.proton.amqp.transport.Role;
import org.jspecify.annotations.Nullable;

/**
 * What every link has: an attach that is answered once the broker has agreed, and a detach that is answered once all
 * that came before it is on disk.
 *
 * <p>A link is first <em>answered</em>, perhaps with a refusal, and last <em>detached</em>. At any time between, or
 * even before its answer, it is <em>stopped</em>: it gives up what it holds in the broker and ignores further frames.
 * Every answer goes through the broker's session, which keeps them in the order of the requests, except for messages
 * that a full queue holds back.
 */
abstract class Link {
    final AmqpSession session;
    final Session broker;
    final int handle;

    private @Nullable Attach answer;
    private @Nullable Address temporary;
    private boolean stopped;
    private boolean detached;

    Link(AmqpSession session, int handle, Attach request) {
        this.session = session;
        this.broker = session.connection().broker();
        this.handle = handle;
        answer = new Attach();
        answer.setName(request.getName());
        answer.setHandle(UnsignedInteger.valueOf(handle));
        answer.setRole(request.getRole() == Role.SENDER ? Role.RECEIVER : Role.SENDER);
        answer.setSndSettleMode(request.getSndSettleMode());
        answer.setInitialDeliveryCount(request.getRole() == Role.SENDER ? null : UnsignedInteger.ZERO);
    }

    /** Asks the broker for what the link needs, fills in the answer and sees to it that {@link #answer} follows. */
    abstract void open(Attach request, Attach answer);

    /** The answer has been written, and the link works. */
    abstract void opened();

    /** Gives up what the link holds in the broker. It is called once. */
    abstract void release();

    /** The client's view of the link. A count or credit that it left out is -1. */
    abstract void onFlow(long deliveryCount, long credit, boolean drain, boolean echo);

    /** Someone has deleted a destination. */
    void deleted(Address destination) {}

    /** Asks the broker for whatever must be done before the client's detach is answered. */
    void finish(boolean closed, Completion completion) {
        broker.sync(completion);
    }

    final boolean isAnswered() {
        return answer == null;
    }

    final boolean isStopped() {
        return stopped;
    }

    final boolean isDetached() {
        return detached;
    }

    final void onAttach(Attach request) {
        try {
            open(request, requireNonNull(answer));
        } catch (Fault fault) {
            stop();
            broker.sync(ignored -> refuse(fault));
        }
    }

    final void onDetach(boolean closed) {
        if (detached) {
            session.freeHandle(handle);
        } else {
            stop();
            finish(closed, refusal -> {
                writeDetach(closed, Fault.ifAny(refusal));
                session.freeHandle(handle);
            });
        }
    }

    /** Creates a destination that goes with this link. If that is refused, so is the link. */
    final Address createTemporary(Address.Kind kind) {
        temporary = broker.createTemporary(kind, refusal -> {
            if (refusal != null) {
                answer(refusal);
            }
        });
        return temporary;
    }

    /** Answers the attach, unless that has been done. */
    final void answer(@Nullable Refusal refusal) {
        if (answer == null) {
            return;
        }
        if (refusal != null) {
            refuse(Fault.of(refusal));
            return;
        }
        Bytes encoded = ProtonCodec.encode(answer);
        if (!session.connection().frames().fits(encoded)) {
            refuse(new Fault(AmqpError.FRAME_SIZE_TOO_SMALL, "the link's attach does not fit in the client's frames"));
            return;
        }
        answer = null;
        session.write(encoded);
        if (!stopped) {
            opened();
        }
    }

    /** Ends the link with an error. */
    final void fail(Fault fault) {
        if (!isAnswered()) {
            refuse(fault);
        } else if (!detached) {
            stop();
            writeDetach(true, fault);
        }
    }

    final void stop() {
        if (stopped) {
            return;
        }
        stopped = true;
        release();
        if (temporary != null) {
            broker.destinations().delete(temporary, Completion.IGNORED);
        }
    }

    /** A refusal is an attach without a terminus, and then a detach with the reason. */
    private void refuse(Fault fault) {
        if (answer == null) {
            return;
        }
        answer.setSource(null);
        answer.setTarget(null);
        Bytes encoded = ProtonCodec.encode(answer);
        answer = null;
        stop();
        if (!session.connection().frames().fits(encoded)) {
            session.connection()
                    .abort(new Fault(
                            AmqpError.FRAME_SIZE_TOO_SMALL, "a link's name does not fit in the client's frames"));
            return;
        }
        session.write(encoded);
        writeDetach(true, fault);
    }

    private void writeDetach(boolean closed, @Nullable Fault fault) {
        if (detached) {
            return;
        }
        detached = true;
        Detach detach = new Detach();
        detach.setHandle(UnsignedInteger.valueOf(handle));
        detach.setClosed(closed);
        detach.setError(session.connection().frames().error(fault));
        session.write(ProtonCodec.encode(detach));
    }
}
