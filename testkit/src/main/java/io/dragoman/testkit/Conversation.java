package io.dragoman.testkit;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.fail;

import io.dragoman.api.message.Address;
import io.dragoman.server.Inbox;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.ConnectException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.util.List;

/** What a real client sent to log in, subscribe and send one message, to be replayed with faults. */
final class Conversation {
    static final String TEXT = "the whole of the only message";

    private final Trial trial;
    private final Address destination;
    private final List<byte[]> pieces;
    private final Inbox inbox;

    /** Records one. The client's goodbye is left out. */
    Conversation(Trial trial) throws Exception {
        this.trial = trial;
        destination = trial.destination();
        inbox = trial.inbox(destination);
        Peer peer = trial.connect();
        if (trial.has(Feature.RECEIVING)) {
            peer.subscribe(trial.destination());
        }
        if (trial.has(Feature.SENDING)) {
            peer.send(destination, List.of(TEXT));
            trial.take(inbox);
        }
        pieces = peer.recording();
        peer.leave();
    }

    /** A copy of all that was sent. */
    byte[] bytes() {
        ByteArrayOutputStream joined = new ByteArrayOutputStream();
        pieces.forEach(joined::writeBytes);
        return joined.toByteArray();
    }

    /** Sends these bytes in place of the recorded ones, hangs up, and waits until the broker has too. */
    void replay(byte[] bytes) throws IOException {
        if (trial.rig.overUdp()) {
            replayDatagrams(bytes);
        } else {
            replayStream(bytes, true);
        }
    }

    /** Waits for the broker to hang up, after doing so itself or without. */
    void replayStream(byte[] bytes, boolean hangUp) throws IOException {
        InetSocketAddress broker = trial.rig.broker.address();
        try (Socket socket = new Socket(broker.getAddress(), broker.getPort())) {
            socket.setSoTimeout(Math.toIntExact(trial.patience.toMillis()));
            socket.getOutputStream().write(bytes);
            if (hangUp) {
                socket.shutdownOutput();
            }
            socket.getInputStream().transferTo(OutputStream.nullOutputStream());
        } catch (SocketTimeoutException stillOpen) {
            fail("the broker kept the connection open after " + bytes.length + " bytes of bad input");
        } catch (SocketException reset) {
            assertFalse(reset instanceof ConnectException, "the broker has stopped listening");
        }
    }

    /** The texts that the replays so far have got into the destination. */
    List<String> arrivals() throws InterruptedException {
        return trial.takeAll(inbox, destination).stream().map(Trial::text).toList();
    }

    /** The datagrams keep their sizes, as far as the bytes go. */
    private void replayDatagrams(byte[] bytes) throws IOException {
        InetSocketAddress broker = trial.rig.broker.address();
        try (DatagramSocket socket = new DatagramSocket(0, broker.getAddress())) {
            int at = 0;
            for (byte[] piece : pieces) {
                int length = Math.min(piece.length, bytes.length - at);
                if (length > 0) {
                    socket.send(new DatagramPacket(bytes, at, length, broker));
                    at += length;
                }
            }
        }
    }
}
