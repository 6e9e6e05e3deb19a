package io.dragoman.mqtt;

import io.dragoman.api.message.Message;
import io.dragoman.api.session.Completion;
import io.dragoman.api.session.Refusal;
import io.dragoman.api.session.Session;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The exchanges that bring one client's messages in, on the connection's thread. Each acknowledgement is written in the
 * completion of a request to the session, so it says what is stored and goes out in the order of its packet.
 */
final class Inbound {
    private final Client client;
    private final Session session;
    private final PublishReader reader;
    private final Completion unacknowledged = this::sentAtMostOnce;

    // What counts against the Receive Maximum. It starts afresh with each connection, unlike the session's keys.
    private int awaitingPuback;
    private @Nullable Set<Integer> awaitingPubcomp;

    Inbound(Client client, Session session) {
        this.client = client;
        this.session = session;
        this.reader = new PublishReader(client);
    }

    /** Takes over the array, which holds a PUBLISH after its fixed header. */
    void publish(int firstByte, byte[] packet) {
        Message message = reader.read(firstByte, packet);
        int packetId = reader.packetId();
        switch (PacketType.qos(firstByte)) {
            case 0 -> session.send(message, unacknowledged);
            case 1 -> {
                awaitingPuback++;
                checkReceiveMaximum();
                session.send(message, refusal -> {
                    awaitingPuback--;
                    answer(PacketType.PUBACK, packetId, refusal);
                });
            }
            default -> {
                openExchange(packetId);
                session.sendOnce(packetId, message, refusal -> {
                    if (refusal != null && isFailure(refusal)) {
                        closeExchange(packetId);
                    }
                    answer(PacketType.PUBREC, packetId, refusal);
                });
            }
        }
    }

    /** The client's PUBREL. Once it has the PUBCOMP it may reuse the identifier, so that waits for the disk. */
    void release(int packetId) {
        session.forget(packetId, refusal -> {
            boolean wasOpen = closeExchange(packetId);
            if (refusal != null && isFailure(refusal)) {
                client.abort(ReasonCode.ofDisconnect(refusal), "a PUBREL was refused: " + refusal.description());
            } else if (refusal == null || wasOpen) {
                client.writeAcknowledgement(PacketType.PUBCOMP, packetId);
            } else {
                client.writeAcknowledgement(
                        PacketType.PUBCOMP, packetId, ReasonCode.PACKET_ID_NOT_FOUND, "no such PUBLISH is open");
            }
        });
    }

    private void sentAtMostOnce(@Nullable Refusal refusal) {
        if (refusal != null && isFailure(refusal)) {
            hangUp(refusal);
        }
    }

    private void answer(PacketType type, int packetId, @Nullable Refusal refusal) {
        if (refusal == null) {
            client.writeAcknowledgement(type, packetId);
        } else if (!isFailure(refusal)) {
            client.writeAcknowledgement(type, packetId, ReasonCode.NO_MATCHING_SUBSCRIBERS, refusal.description());
        } else if (client.isVersion5()) {
            client.writeAcknowledgement(type, packetId, ReasonCode.ofRequest(refusal), refusal.description());
        } else {
            hangUp(refusal);
        }
    }

    /** The only way to say no where there is no negative acknowledgement. */
    private void hangUp(Refusal refusal) {
        client.abort(ReasonCode.ofDisconnect(refusal), "a PUBLISH was refused: " + refusal.description());
    }

    /** A temporary destination that has gone is no failure: it is like a topic with no subscribers. */
    private static boolean isFailure(Refusal refusal) {
        return refusal.reason() != Refusal.Reason.NOT_FOUND;
    }

    private void openExchange(int packetId) {
        if (client.isVersion5()) {
            if (awaitingPubcomp == null) {
                awaitingPubcomp = new HashSet<>();
            }
            awaitingPubcomp.add(packetId);
            checkReceiveMaximum();
        }
    }

    private boolean closeExchange(int packetId) {
        if (awaitingPubcomp == null || !awaitingPubcomp.remove(packetId)) {
            return false;
        }
        if (awaitingPubcomp.isEmpty()) {
            awaitingPubcomp = null;
        }
        return true;
    }

    private void checkReceiveMaximum() {
        int open = awaitingPuback + (awaitingPubcomp == null ? 0 : awaitingPubcomp.size());
        if (open > Limits.IN_FLIGHT && client.isVersion5()) {
            throw new Violation(
                    ReasonCode.RECEIVE_MAXIMUM_EXCEEDED,
                    "more than " + Limits.IN_FLIGHT + " PUBLISH packets are unacknowledged");
        }
    }
}
