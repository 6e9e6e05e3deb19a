package io.dragoman.server.datagram;

import io.dragoman.api.message.Bytes;
import io.dragoman.api.protocol.DatagramProtocol;
import java.net.InetSocketAddress;
import org.jspecify.annotations.Nullable;

/** What a plugin decides about one datagram from an address that has no connection. The port then carries that out. */
final class Sighting implements DatagramProtocol.Stranger {
    private final InetSocketAddress address;
    private final int datagramBytes;
    private final Challenges challenges;
    private final boolean verifies;
    private boolean admitted;
    private @Nullable Bytes reply;

    Sighting(InetSocketAddress address, int datagramBytes, Challenges challenges, boolean verifies) {
        this.address = address;
        this.datagramBytes = datagramBytes;
        this.challenges = challenges;
        this.verifies = verifies;
    }

    @Override
    public boolean admit(@Nullable Bytes proof) {
        admitted = !verifies || challenges.accepts(address, proof);
        return admitted;
    }

    @Override
    public Bytes challenge() {
        return challenges.issue(address);
    }

    @Override
    public void reply(Bytes datagram) {
        if (reply == null && datagram.length() <= MAX_AMPLIFICATION * datagramBytes) {
            reply = datagram;
        }
    }

    boolean admitted() {
        return admitted;
    }

    @Nullable
    Bytes answer() {
        return reply;
    }
}
