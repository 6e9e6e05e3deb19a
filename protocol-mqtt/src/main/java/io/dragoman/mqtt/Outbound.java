package io.dragoman.mqtt;

import io.dragoman.api.message.Assurance;
import io.dragoman.api.protocol.Uncarriable;
import io.dragoman.api.session.Settlement;
import io.dragoman.api.session.advanced.SessionDelivery;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The exchanges that take messages out to one client, on the connection's thread. A delivery's ticket is its packet
 * identifier, and the session's window bounds how many are open.
 *
 * <p>At QoS 1 a delivery waits for PUBACK. At QoS 2 it waits for PUBREC and then for PUBCOMP. The PUBREL between them is
 * written only once the PUBREC is on disk: the client forgets the identifier on PUBREL, so a PUBLISH resent after that
 * would be taken for a new message.
 */
final class Outbound {
    private record Exchange(SessionDelivery delivery, PacketType awaited) {}

    private final Client client;
    private final PublishWriter writer;
    private final boolean sessionResumed;
    private @Nullable Map<Integer, Exchange> open;

    Outbound(Client client, int maxAliases, boolean sessionResumed) {
        this.client = client;
        this.writer = new PublishWriter(client, maxAliases);
        this.sessionResumed = sessionResumed;
    }

    void deliver(SessionDelivery delivery) {
        if (delivery.received()) {
            await(delivery, PacketType.PUBCOMP);
            client.writeAcknowledgement(PacketType.PUBREL, delivery.ticket());
            return;
        }
        try {
            writer.write(delivery);
        } catch (Uncarriable uncarriable) {
            delivery.settle(uncarriable.settlement());
            return;
        }
        Assurance assurance = delivery.assurance();
        if (assurance == Assurance.AT_MOST_ONCE) {
            delivery.settle(Settlement.ACCEPT);
        } else {
            await(delivery, assurance == Assurance.AT_LEAST_ONCE ? PacketType.PUBACK : PacketType.PUBREC);
        }
    }

    /** The client's PUBACK, PUBREC or PUBCOMP. */
    void acknowledged(PacketType type, int packetId, int reasonCode) {
        Exchange exchange = open == null ? null : open.remove(packetId);
        if (exchange == null) {
            unknown(type, packetId, reasonCode);
            return;
        }
        boolean repeatedPubrec = type == PacketType.PUBREC && exchange.awaited() == PacketType.PUBCOMP;
        if (type != exchange.awaited() && !repeatedPubrec) {
            throw Violation.protocolError(type + " for packet " + packetId + ", which awaits " + exchange.awaited());
        }
        SessionDelivery delivery = exchange.delivery();
        if (type != PacketType.PUBCOMP && ReasonCode.isFailure(reasonCode)) {
            delivery.settle(Settlement.undeliverable(
                    String.format("the MQTT client refused it with reason code 0x%02X", reasonCode)));
        } else if (type == PacketType.PUBREC) {
            received(delivery);
        } else {
            delivery.settle(Settlement.ACCEPT);
        }
        if (open != null && open.isEmpty()) {
            open = null;
        }
    }

    private void received(SessionDelivery delivery) {
        await(delivery, PacketType.PUBCOMP);
        delivery.markReceived(refusal -> {
            if (refusal == null) {
                client.writeAcknowledgement(PacketType.PUBREL, delivery.ticket());
            } else {
                client.abort(ReasonCode.ofDisconnect(refusal), "a PUBREC was refused: " + refusal.description());
            }
        });
    }

    /**
     * In a resumed session this may answer the last connection's PUBLISH, which is about to be resent. A PUBREL now would
     * make the client take that for a new message, so it gets none until it answers again.
     */
    private void unknown(PacketType type, int packetId, int reasonCode) {
        if (type == PacketType.PUBREC && !ReasonCode.isFailure(reasonCode) && !sessionResumed) {
            client.writeAcknowledgement(
                    PacketType.PUBREL, packetId, ReasonCode.PACKET_ID_NOT_FOUND, "no such PUBLISH is open");
        }
    }

    private void await(SessionDelivery delivery, PacketType answer) {
        if (open == null) {
            open = new HashMap<>();
        }
        open.put(delivery.ticket(), new Exchange(delivery, answer));
    }
}
