package io.dragoman.server.network;

import io.dragoman.api.session.Refusal;
import io.dragoman.server.access.ClientNetworks;
import io.dragoman.server.config.Limits;
import io.netty.channel.Channel;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * All open connections, and the limits on their number. Any thread may use it.
 *
 * <p>A connection is in its handshake until it asks for a session, and only then meets the other limits: by then its
 * protocol can tell it why it is refused. Handshakes are never refused. The oldest makes way instead, or else anyone
 * could keep all others out without logging in.
 */
public final class Roster {
    private final Limits.Connections limits;
    private final NavigableMap<Long, OpenConnection> open = new TreeMap<>();
    private final Set<OpenConnection> inHandshake = new LinkedHashSet<>();
    private final Map<InetAddress, Integer> byNetwork = new HashMap<>();
    private final Map<String, Integer> byUser = new HashMap<>();
    private int admitted;
    private long lastId;

    Roster(Limits.Connections limits) {
        this.limits = limits;
    }

    /** At most this many of the connections whose ids are higher than the given one, oldest first. */
    public synchronized List<OpenConnection> list(long afterId, int limit) {
        return open.tailMap(afterId, false).values().stream().limit(limit).toList();
    }

    /** Null if it has closed. */
    public synchronized @Nullable OpenConnection find(long id) {
        return open.get(id);
    }

    /** How many are open, in a handshake or past it. */
    public synchronized int size() {
        return open.size();
    }

    synchronized OpenConnection enter(ClientConnection connection, Channel channel) {
        if (inHandshake.size() >= limits.inHandshake()) {
            OpenConnection oldest = inHandshake.iterator().next();
            inHandshake.remove(oldest);
            oldest.drop("its handshake is the oldest of " + limits.inHandshake() + " (limits.max_handshakes)");
        }
        OpenConnection entry = new OpenConnection(++lastId, connection, channel);
        open.put(entry.id(), entry);
        inHandshake.add(entry);
        return entry;
    }

    /** Counts a connection that has logged in, anew if it did so before, or says why it may not stay. */
    synchronized @Nullable Refusal admit(OpenConnection entry) {
        uncount(entry);
        InetSocketAddress client = entry.address();
        InetAddress address = client == null ? null : client.getAddress();
        InetAddress network = address == null ? null : ClientNetworks.of(address);
        String user = entry.user();
        if (admitted >= limits.inAll()) {
            return full("the broker", limits.inAll(), "");
        }
        if (network != null && byNetwork.getOrDefault(network, 0) >= limits.perAddress()) {
            return full("this address", limits.perAddress(), "_per_address");
        }
        if (user != null && byUser.getOrDefault(user, 0) >= limits.perUser()) {
            return full("this user", limits.perUser(), "_per_user");
        }
        inHandshake.remove(entry);
        entry.admitted = true;
        entry.countedNetwork = network;
        entry.countedUser = user;
        count(entry, 1);
        return null;
    }

    /** Its socket has closed. */
    synchronized void leave(OpenConnection entry) {
        uncount(entry);
        inHandshake.remove(entry);
        open.remove(entry.id());
    }

    private void uncount(OpenConnection entry) {
        if (entry.admitted) {
            entry.admitted = false;
            count(entry, -1);
        }
    }

    private void count(OpenConnection entry, int change) {
        admitted += change;
        count(byNetwork, entry.countedNetwork, change);
        count(byUser, entry.countedUser, change);
    }

    private static <K> void count(Map<K, Integer> counts, @Nullable K key, int change) {
        if (key != null && counts.merge(key, change, Integer::sum) == 0) {
            counts.remove(key);
        }
    }

    private static Refusal full(String who, int limit, String keySuffix) {
        return new Refusal(
                Refusal.Reason.LIMIT,
                who + " has reached its limit of " + limit + " connections (limits.max_connections" + keySuffix + ")");
    }
}
