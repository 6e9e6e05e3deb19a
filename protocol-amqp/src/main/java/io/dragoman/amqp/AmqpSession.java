package io.dragoman.amqp;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.Bytes;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import org.apache.qpid.proton.amqp.UnsignedInteger;
import org.apache.qpid.proton.amqp.UnsignedShort;
import org.apache.qpid.proton.amqp.transaction.Coordinator;
import org.apache.qpid.proton.amqp.transport.AmqpError;
import org.apache.qpid.proton.amqp.transport.Attach;
import org.apache.qpid.proton.amqp.transport.Begin;
import org.apache.qpid.proton.amqp.transport.End;
import org.apache.qpid.proton.amqp.transport.Role;
import org.apache.qpid.proton.amqp.transport.SessionError;
import org.jspecify.annotations.Nullable;

/**
 * One AMQP session: its links and its windows. The client's handles and channel are free again as soon as it has
 * detached or ended, which may be before the broker has answered, so the broker numbers its own.
 */
final class AmqpSession {
    /** Link credit and the host hold senders back, so the broker's own windows are simply kept wide open. */
    private static final int WINDOW = Integer.MAX_VALUE;

    private static final int TRANSFERS_PER_RENEWAL = 1 << 30;

    private final AmqpConnection connection;
    private final FrameWriter frames;
    private final int channel;
    private final long clientHandleMax;
    private final Outbox outbox;
    private final Unanswered unanswered;

    /** By the client's handle. */
    private final Map<Integer, Link> links = new HashMap<>();

    private final BitSet ownHandles = new BitSet();
    private int nextIncomingId;

    /** Whether the broker has sent its end. From then on nothing is written, and frames are dropped. */
    private boolean ended;

    AmqpSession(AmqpConnection connection, int channel, Begin begin) {
        if (begin.getNextOutgoingId() == null || begin.getIncomingWindow() == null) {
            throw Fault.invalidField("next-outgoing-id or incoming-window is missing");
        }
        this.connection = connection;
        this.frames = connection.frames();
        this.channel = channel;
        this.clientHandleMax = begin.getHandleMax().longValue();
        this.nextIncomingId = begin.getNextOutgoingId().intValue();
        this.outbox = new Outbox(this, begin.getIncomingWindow().longValue());
        this.unanswered = new Unanswered(connection.unanswered());
    }

    AmqpConnection connection() {
        return connection;
    }

    Outbox outbox() {
        return outbox;
    }

    Unanswered unanswered() {
        return unanswered;
    }

    int channel() {
        return channel;
    }

    void answerBegin(int clientChannel) {
        Begin begin = new Begin();
        begin.setRemoteChannel(UnsignedShort.valueOf((short) clientChannel));
        begin.setNextOutgoingId(UnsignedInteger.ZERO);
        begin.setIncomingWindow(UnsignedInteger.valueOf(WINDOW));
        begin.setOutgoingWindow(UnsignedInteger.valueOf(WINDOW));
        begin.setHandleMax(UnsignedInteger.valueOf(handleMax()));
        frames.write(channel, begin);
    }

    void onFrame(int performative, ValueReader fields, byte[] body, int payloadStart) {
        if (ended) {
            return;
        }
        switch (performative) {
            case Descriptor.TRANSFER -> onTransfer(fields, Bytes.wrap(body, payloadStart, body.length - payloadStart));
            case Descriptor.DISPOSITION -> outbox.onDisposition(fields);
            case Descriptor.FLOW -> onFlow(fields);
            case Descriptor.ATTACH -> onAttach(ProtonCodec.decode(body, Attach.class));
            default -> onDetach(fields);
        }
    }

    void onEnd() {
        if (ended) {
            connection.freeChannel(channel);
            return;
        }
        stopLinks();
        unanswered.whenNone(() -> connection.broker().sync(refusal -> {
            writeEnd(Fault.ifAny(refusal));
            connection.freeChannel(channel);
        }));
    }

    void deleted(Address destination) {
        links.values().forEach(link -> link.deleted(destination));
    }

    /** The links go without a detach. Answers to what they had already asked for may still be written. */
    void stopLinks() {
        outbox.clear();
        links.values().forEach(Link::stop);
        connection.countLinks(-links.size());
        links.clear();
    }

    void freeHandle(int ownHandle) {
        ownHandles.clear(ownHandle);
    }

    void write(Bytes performative) {
        if (!ended) {
            frames.write(channel, performative);
        }
    }

    void accept(int deliveryId) {
        if (!ended) {
            frames.accept(channel, deliveryId);
        }
    }

    /** Settles a range of deliveries with an encoded state, as their receiver or as their sender. */
    void settle(Role role, int firstId, int lastId, Bytes state) {
        ValueWriter out = new ValueWriter(32 + state.length());
        int list = out.descriptor(Descriptor.DISPOSITION).openList();
        out.flag(role == Role.RECEIVER).uint(firstId).uint(lastId).flag(true).encoded(state);
        out.close(list, 5);
        write(out.finish());
    }

    void writeLinkFlow(int handle, int deliveryCount, long credit, boolean drain) {
        ValueWriter out = new ValueWriter(64);
        int list = startFlow(out);
        out.uint(handle)
                .uint(deliveryCount)
                .uint((int) credit)
                .nothing()
                .flag(drain)
                .close(list, 9);
        write(out.finish());
    }

    private void writeSessionFlow() {
        ValueWriter out = new ValueWriter(32);
        out.close(startFlow(out), 4);
        write(out.finish());
    }

    private int startFlow(ValueWriter out) {
        int list = out.descriptor(Descriptor.FLOW).openList();
        out.uint(nextIncomingId).uint(WINDOW).uint(outbox.nextTransferId()).uint(WINDOW);
        return list;
    }

    private void onAttach(Attach attach) {
        if (attach.getName() == null || attach.getHandle() == null) {
            throw Fault.invalidField("a link needs a name and a handle");
        }
        long handle = attach.getHandle().longValue();
        if (handle > handleMax()) {
            throw Fault.framing("handle " + handle + " is above handle-max, " + handleMax() + " (limits.max_links)");
        }
        int ownHandle = ownHandles.nextClearBit(0);
        if (links.containsKey((int) handle)) {
            fail(new Fault(SessionError.HANDLE_IN_USE, "handle " + handle + " is in use"));
        } else if (ownHandle > clientHandleMax) {
            fail(Fault.limit("the client's handle-max leaves no handle to answer with"));
        } else {
            connection.countLinks(1);
            ownHandles.set(ownHandle);
            Link link = newLink(attach, ownHandle);
            links.put((int) handle, link);
            link.onAttach(attach);
        }
    }

    private int handleMax() {
        return connection.host().limits().links() - 1;
    }

    private Link newLink(Attach attach, int ownHandle) {
        if (attach.getRole() == Role.RECEIVER) {
            return new ConsumerLink(this, ownHandle, attach);
        }
        return attach.getTarget() instanceof Coordinator
                ? new CoordinatorLink(this, ownHandle, attach)
                : new ProducerLink(this, ownHandle, attach);
    }

    private void onDetach(ValueReader fields) {
        long handle = fields.uint("handle");
        boolean closed = fields.flag();
        Link link = link(handle);
        if (link != null) {
            links.remove((int) handle);
            connection.countLinks(-1);
            link.onDetach(closed);
        }
    }

    private void onTransfer(ValueReader fields, Bytes payload) {
        if (++nextIncomingId % TRANSFERS_PER_RENEWAL == 0) {
            writeSessionFlow();
        }
        Link link = link(fields.uint("handle"));
        if (link instanceof IncomingLink incoming) {
            incoming.onTransfer(fields, payload);
        } else if (link != null) {
            fail(new Fault(AmqpError.NOT_ALLOWED, "a receiver cannot send a transfer"));
        }
    }

    private void onFlow(ValueReader fields) {
        long nextExpectedId = fields.optionalUint();
        outbox.setWindow((int) Math.max(nextExpectedId, 0), fields.uint("incoming-window"));
        fields.skip(); // next-outgoing-id
        fields.skip(); // outgoing-window
        long handle = fields.optionalUint();
        long deliveryCount = fields.optionalUint();
        long credit = fields.optionalUint();
        fields.skip(); // available
        boolean drain = fields.flag();
        boolean echo = fields.flag();
        if (handle >= 0) {
            Link link = link(handle);
            if (link != null) {
                link.onFlow(deliveryCount, credit, drain, echo);
            }
        } else if (echo) {
            writeSessionFlow();
        }
        outbox.resumeLinks();
    }

    /** Ends the session, and returns null, if there is no such link. */
    private @Nullable Link link(long handle) {
        Link link = links.get((int) handle);
        if (link == null) {
            fail(new Fault(SessionError.UNATTACHED_HANDLE, "no link is attached with handle " + handle));
        }
        return link;
    }

    private void fail(Fault fault) {
        stopLinks();
        writeEnd(fault);
    }

    private void writeEnd(@Nullable Fault fault) {
        End end = new End();
        end.setError(frames.error(fault));
        frames.write(channel, end);
        ended = true;
    }
}
