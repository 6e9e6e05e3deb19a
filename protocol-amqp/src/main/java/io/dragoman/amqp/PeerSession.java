package io.dragoman.amqp;

import io.dragoman.api.message.Bytes;
import io.dragoman.api.protocol.Connection;
import java.util.HashMap;
import java.util.Map;
import org.apache.qpid.proton.amqp.UnsignedInteger;
import org.apache.qpid.proton.amqp.UnsignedShort;
import org.apache.qpid.proton.amqp.transport.Attach;
import org.apache.qpid.proton.amqp.transport.Begin;
import org.apache.qpid.proton.amqp.transport.Role;
import org.jspecify.annotations.Nullable;

/**
 * The one AMQP session of a bridge's connection, at either end: one link that sends, and any number that receive.
 *
 * <p>Threading: this and its links are confined to the connection's thread.
 */
final class PeerSession {
    /** Credit holds senders back, so the session's own windows are kept wide open. */
    private static final int WINDOW = Integer.MAX_VALUE;

    final FrameWriter frames;
    final Connection host;
    final PeerSender sender = new PeerSender(this);

    private final Map<String, PeerLink> byName = new HashMap<>();
    private final Map<Long, PeerLink> byPeerHandle = new HashMap<>();
    private int nextIncomingId;
    private int nextOutgoingId;
    private long peerWindow;

    PeerSession(Connection host, FrameWriter frames) {
        this.host = host;
        this.frames = frames;
    }

    /** The peer's channel is null unless this answers its begin. */
    void begin(@Nullable UnsignedShort peerChannel) {
        Begin begin = new Begin();
        begin.setRemoteChannel(peerChannel);
        begin.setNextOutgoingId(UnsignedInteger.ZERO);
        begin.setIncomingWindow(UnsignedInteger.valueOf(WINDOW));
        begin.setOutgoingWindow(UnsignedInteger.valueOf(WINDOW));
        frames.write(0, begin);
    }

    /** Either end may be the first to attach a link of this name. */
    void attach(PeerLink link, Attach attach) {
        link.handle = byName.size();
        byName.put(attach.getName(), link);
        attach.setHandle(UnsignedInteger.valueOf(link.handle));
        frames.write(0, attach);
    }

    /** Takes over the body. Anything that ends the session or a link ends the connection, as a {@link Fault}. */
    void onFrame(int performative, ValueReader fields, byte[] body, int payloadStart) {
        switch (performative) {
            case Descriptor.BEGIN -> {
                fields.skip(); // remote-channel
                nextIncomingId = (int) fields.uint("next-outgoing-id");
                peerWindow = fields.uint("incoming-window");
            }
            case Descriptor.ATTACH -> onAttach(ProtonCodec.decode(body, Attach.class));
            case Descriptor.FLOW -> onFlow(fields);
            case Descriptor.TRANSFER -> {
                nextIncomingId++;
                link(fields.uint("handle"))
                        .onTransfer(fields, Bytes.wrap(body, payloadStart, body.length - payloadStart));
            }
            case Descriptor.DISPOSITION -> sender.onDisposition(fields);
            case Descriptor.DETACH -> {
                PeerLink link = link(fields.uint("handle"));
                fields.skip(); // closed
                link.onDetach(causeIn(fields, "the far side has detached a link"));
            }
            case Descriptor.END -> host.abort(causeIn(fields, "the far side has ended the session"));
            case Descriptor.CLOSE -> host.abort(causeIn(fields, "the far side has closed the connection"));
            default -> throw Fault.illegalState("a frame is out of place");
        }
    }

    /** Counts one transfer frame against the peer's window, and says whether there was room. */
    boolean takeWindow() {
        if (peerWindow <= 0) {
            return false;
        }
        peerWindow--;
        nextOutgoingId++;
        return true;
    }

    void writeFlow(int handle, int deliveryCount, int credit) {
        ValueWriter out = new ValueWriter(64);
        int list = out.descriptor(Descriptor.FLOW).openList();
        out.uint(nextIncomingId).uint(WINDOW).uint(nextOutgoingId).uint(WINDOW);
        out.uint(handle).uint(deliveryCount).uint(credit).close(list, 7);
        frames.write(0, out.finish());
    }

    void writeDisposition(Role role, int firstId, int lastId, Bytes state) {
        ValueWriter out = new ValueWriter(32 + state.length());
        int list = out.descriptor(Descriptor.DISPOSITION).openList();
        out.flag(role == Role.RECEIVER)
                .uint(firstId)
                .uint(lastId)
                .flag(true)
                .encoded(state)
                .close(list, 5);
        frames.write(0, out.finish());
    }

    /** Reads a field that may hold an error. */
    static String causeIn(ValueReader fields, String event) {
        if (fields.skipNull() || fields.descriptor() != Descriptor.ERROR) {
            return event;
        }
        ValueReader error = fields.list();
        String condition = error.text();
        String description = error.text();
        return event + ": " + (description == null ? condition : description);
    }

    private void onAttach(Attach attach) {
        PeerLink link = byName.get(attach.getName());
        if (link == null || attach.getHandle() == null || byPeerHandle.containsValue(link)) {
            throw Fault.illegalState("a bridge has no such link to attach");
        }
        byPeerHandle.put(attach.getHandle().longValue(), link);
        link.onAttach(attach);
    }

    private void onFlow(ValueReader fields) {
        int unseen = nextOutgoingId - (int) Math.max(fields.optionalUint(), 0);
        peerWindow = fields.uint("incoming-window") - unseen;
        fields.skip(); // next-outgoing-id
        fields.skip(); // outgoing-window
        long handle = fields.optionalUint();
        if (handle >= 0 && link(handle).equals(sender)) {
            sender.onCredit(fields.optionalUint(), fields.optionalUint());
        }
        sender.sendWaiting();
    }

    private PeerLink link(long handle) {
        PeerLink link = byPeerHandle.get(handle);
        if (link == null) {
            throw Fault.illegalState("no link is attached with handle " + handle);
        }
        return link;
    }
}
