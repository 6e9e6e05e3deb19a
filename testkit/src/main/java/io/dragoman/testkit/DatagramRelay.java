package io.dragoman.testkit;

import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import org.jspecify.annotations.Nullable;

/** Relays one client's datagrams. */
final class DatagramRelay extends Relay {
    private static final int MAX_DATAGRAM_BYTES = 65_535;

    private final DatagramSocket nearClient;
    private final DatagramSocket nearBroker;
    private volatile @Nullable SocketAddress client;

    DatagramRelay(InetSocketAddress broker) throws IOException {
        nearClient = own(new DatagramSocket(0, broker.getAddress()));
        nearBroker = own(new DatagramSocket(0, broker.getAddress()));
        inBackground(() -> toBroker(broker));
        inBackground(this::toClient);
    }

    @Override
    InetSocketAddress address() {
        return (InetSocketAddress) nearClient.getLocalSocketAddress();
    }

    private void toBroker(InetSocketAddress broker) throws IOException {
        byte[] buffer = new byte[MAX_DATAGRAM_BYTES];
        while (!isClosed()) {
            DatagramPacket packet = new DatagramPacket(buffer, buffer.length);
            nearClient.receive(packet);
            client = packet.getSocketAddress();
            record(buffer, packet.getLength());
            nearBroker.send(new DatagramPacket(buffer, packet.getLength(), broker));
        }
    }

    private void toClient() throws IOException, InterruptedException {
        byte[] buffer = new byte[MAX_DATAGRAM_BYTES];
        while (!isClosed()) {
            DatagramPacket packet = new DatagramPacket(buffer, buffer.length);
            nearBroker.receive(packet);
            awaitResumption();
            nearClient.send(new DatagramPacket(buffer, packet.getLength(), client));
        }
    }
}
