package io.dragoman.server.network;

import io.dragoman.api.protocol.DatagramProtocol;
import io.dragoman.api.protocol.Protocol;
import io.dragoman.server.config.Listener;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Those of the installed protocols that one listener serves. Any thread may use it. */
final class Offer implements Supplier<List<Protocol>> {
    private static final Logger LOG = LoggerFactory.getLogger(Ports.class);

    private final Listener listener;
    private volatile List<Protocol> protocols = List.of();
    private volatile @Nullable Protocol sole;

    Offer(Listener listener, List<Protocol> installed) {
        this.listener = listener;
        choose(installed);
    }

    /** Such a protocol's clients would meet only silence, and could not tell why. */
    static void warnOfThoseWithoutAListener(List<Protocol> protocols, List<Offer> offers) {
        for (Protocol protocol : protocols) {
            if (needsItsOwnListener(protocol) && offers.stream().noneMatch(offer -> protocol.equals(offer.sole))) {
                LOG.warn(
                        "{} cannot share a port. Add a listener with protocols = [\"{}\"]{}",
                        protocol.name(),
                        protocol.name(),
                        protocol instanceof DatagramProtocol ? " and transport = \"udp\"" : "");
            }
        }
    }

    void choose(List<Protocol> installed) {
        List<Protocol> chosen = installed.stream()
                .filter(protocol -> listener.serves(protocol.name()))
                .filter(protocol -> protocol instanceof DatagramProtocol == (listener.udp() != null))
                .toList();
        boolean alone = listener.protocols().size() == 1 && chosen.size() == 1;
        protocols = chosen;
        sole = alone && needsItsOwnListener(chosen.get(0)) ? chosen.get(0) : null;
    }

    @Override
    public List<Protocol> get() {
        return protocols;
    }

    /** The protocol that gets each connection without a look at its first bytes, if there is one. */
    @Nullable
    Protocol sole() {
        return sole;
    }

    private static boolean needsItsOwnListener(Protocol protocol) {
        return protocol instanceof DatagramProtocol || protocol.speaksFirst();
    }
}
