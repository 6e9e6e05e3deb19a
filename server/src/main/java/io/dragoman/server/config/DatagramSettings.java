package io.dragoman.server.config;

import io.dragoman.api.protocol.DatagramProtocol;
import io.dragoman.api.protocol.Protocol;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What is special to a listener with {@code transport = "udp"}.
 *
 * @param verifiesAddresses whether a new peer must show that it can receive at its address
 */
public record DatagramSettings(boolean verifiesAddresses) {
    static boolean isUdp(Table listener) {
        return listener.optional("transport")
                .map(value -> value.choice(Set.of("tcp", "udp")).equals("udp"))
                .orElse(false);
    }

    /** Null for a listener on TCP. Either kind is refused the keys and the installed protocols of the other. */
    static @Nullable DatagramSettings read(
            Table listener, InetSocketAddress address, List<Value> names, Map<String, Protocol> installed) {
        boolean udp = isUdp(listener);
        for (String key : udp ? List.of("tls", "proxy_protocol", "allowed_origins") : List.of("verify_addresses")) {
            if (listener.optional(key).isPresent()) {
                throw listener.mistake(key, "it is only for a listener on " + (udp ? "TCP" : "UDP"));
            }
        }
        for (Value name : names) {
            Protocol protocol = installed.get(name.text());
            if (protocol != null && protocol instanceof DatagramProtocol != udp) {
                throw name.mistake(
                        name.text() + " needs a listener with transport = \"" + (udp ? "tcp" : "udp") + "\"");
            }
        }
        if (!udp) {
            return null;
        }
        if (names.size() != 1) {
            throw listener.mistake("transport", "a listener on UDP serves one protocol. Name it in protocols.");
        }
        return new DatagramSettings(listener.optional("verify_addresses")
                .map(Value::flag)
                .orElse(!address.getAddress().isLoopbackAddress()));
    }
}
