package io.dragoman.server.network;

import io.dragoman.api.protocol.Protocol;
import io.dragoman.server.config.Listener;
import java.util.List;
import java.util.function.Supplier;

/** Those of the installed protocols that one listener serves. Any thread may use it. */
final class Offer implements Supplier<List<Protocol>> {
    private final Listener listener;
    private volatile List<Protocol> protocols = List.of();

    Offer(Listener listener, List<Protocol> installed) {
        this.listener = listener;
        choose(installed);
    }

    void choose(List<Protocol> installed) {
        protocols = installed.stream()
                .filter(protocol -> listener.serves(protocol.name()))
                .toList();
    }

    @Override
    public List<Protocol> get() {
        return protocols;
    }
}
