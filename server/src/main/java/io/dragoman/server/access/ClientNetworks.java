package io.dragoman.server.access;

import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.Arrays;

/** Says which addresses count as one client, for limits and for turns. */
public final class ClientNetworks {
    private static final int IPV6_NETWORK_BYTES = 8;

    private ClientNetworks() {}

    /** An IPv4 address itself, or an IPv6 address's /64: one machine may use all of that. */
    public static InetAddress of(InetAddress address) {
        if (!(address instanceof Inet6Address)) {
            return address;
        }
        byte[] bytes = address.getAddress();
        Arrays.fill(bytes, IPV6_NETWORK_BYTES, bytes.length, (byte) 0);
        try {
            return InetAddress.getByAddress(bytes);
        } catch (UnknownHostException impossible) {
            throw new IllegalStateException("an address has its own length", impossible);
        }
    }
}
