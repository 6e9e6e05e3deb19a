package io.dragoman.mqtt;

import io.dragoman.api.message.Message;
import io.dragoman.api.session.Completion;
import io.dragoman.api.session.Refusal;
import io.dragoman.api.session.Session;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The exchanges that bring one client's messages in, on the connection's thread. Each acknowledgement waits for the
 * completion of its own request to the session, so it says what is stored.
 *
 * <p>A full queue holds a send back while later ones complete. Clients expect PUBACK and PUBREC in the order of their
 * packets, so those answers stand in a line. Nothing else waits for it.
 */
final class Inbound {
    private final Client client;
    private final Session session;
    private final PublishReader reader;
    private final Completion unacknowledged = this::sentAtMostOnce;

    // What counts against the Receive Maximum. It starts afresh with each connection, unlike the session's keys.
    private int awaitingPuback;
    private @Nullable Set<Integer> awaitingPubcomp;

    // The line of answers, linked through themselves so that an idle connection pays nothing for it.
    private @Nullable Answer oldest;
    private @Nullable Answer newest;
    private int lineLength;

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
                session.send(message, owe(PacketType.PUBACK, packetId));
            }
            default -> {
                openExchange(packetId);
                session.exactlyOnce().sendOnce(packetId, message, owe(PacketType.PUBREC, packetId));
            }
        }
    }

    /** The client's PUBREL. Once it has the PUBCOMP it may reuse the identifier, so that waits for the disk. */
    void release(int packetId) {
        session.exactlyOnce().forget(packetId, refusal -> {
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

    private Answer owe(PacketType type, int packetId) {
        if (++lineLength > Limits.PACKET_IDS) {
            throw new Violation(
                    ReasonCode.RECEIVE_MAXIMUM_EXCEEDED,
                    "more PUBLISH packets are unacknowledged than there are packet identifiers");
        }
        Answer answer = new Answer(type, packetId);
        if (newest == null) {
            oldest = answer;
        } else {
            newest.next = answer;
        }
        newest = answer;
        return answer;
    }

    private void writeDueAnswers() {
        for (Answer due = oldest; due != null && due.known && !client.isGone(); due = oldest) {
            oldest = due.next;
            newest = oldest == null ? null : newest;
            lineLength--;
            write(due.type, due.packetId, due.refusal);
        }
    }

    private void write(PacketType type, int packetId, @Nullable Refusal refusal) {
        if (type == PacketType.PUBACK) {
            awaitingPuback--;
        } else if (refusal != null && isFailure(refusal)) {
            closeExchange(packetId);
        }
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

    /** The PUBACK or PUBREC that one PUBLISH is owed. */
    private final class Answer implements Completion {
        final PacketType type;
        final int packetId;
        boolean known;

        @Nullable
        Refusal refusal;

        @Nullable
        Answer next;

        Answer(PacketType type, int packetId) {
            this.type = type;
            this.packetId = packetId;
        }

        @Override
        public void done(@Nullable Refusal why) {
            known = true;
            refusal = why;
            writeDueAnswers();
        }
    }
}
