package io.dragoman.server.network;

import io.dragoman.api.protocol.Protocol;
import io.dragoman.server.config.Origins;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What one listener offers its clients. All of its connections share it, on any thread.
 *
 * @param current its protocols, which change as plugins come and go
 * @param tls null if the listener speaks plain text alone
 * @param proxied whether each connection starts with a {@link ProxyHeader}
 */
record Service(
        Supplier<List<Protocol>> current,
        Origins origins,
        @Nullable Certificates tls,
        boolean proxied) {
    /** One whose protocols never change. */
    Service(List<Protocol> protocols, Origins origins, @Nullable Certificates tls, boolean proxied) {
        this(() -> protocols, origins, tls, proxied);
    }

    /** Those of this moment. Keep them no longer than one task of the event loop. */
    List<Protocol> protocols() {
        return current.get();
    }

    /** The protocols in words, such as "only amqp, mqtt". */
    static String names(List<Protocol> protocols) {
        return protocols.isEmpty()
                ? "no protocol"
                : protocols.stream().map(Protocol::name).collect(Collectors.joining(", ", "only ", ""));
    }

    String names() {
        return names(protocols());
    }

    List<String> subprotocols() {
        return protocols().stream()
                .flatMap(protocol -> protocol.subprotocols().stream())
                .toList();
    }

    /** The protocol that speaks first and whose name is the path of this WebSocket's URI, if there is one. */
    @Nullable
    Protocol greeterAt(String uri) {
        String path = uri.replaceFirst("\\?.*", "");
        return protocols().stream()
                .filter(protocol -> protocol.speaksFirst() && path.equals("/" + protocol.name()))
                .findFirst()
                .orElse(null);
    }

    /** The protocols that a WebSocket may carry, whenever its first bytes come. */
    Supplier<List<Protocol>> carriers(@Nullable String agreedSubprotocol) {
        return () -> overWebSocket(agreedSubprotocol == null ? List.of() : List.of(agreedSubprotocol));
    }

    /** The protocol of the client's first offer that one carries or, if it offers none, all that a WebSocket can. */
    List<Protocol> overWebSocket(List<String> offered) {
        List<Protocol> protocols = protocols();
        if (offered.isEmpty()) {
            return protocols.stream()
                    .filter(protocol -> !protocol.subprotocols().isEmpty())
                    .toList();
        }
        return offered.stream()
                .flatMap(name -> protocols.stream()
                        .filter(protocol -> protocol.subprotocols().contains(name)))
                .limit(1)
                .toList();
    }
}
