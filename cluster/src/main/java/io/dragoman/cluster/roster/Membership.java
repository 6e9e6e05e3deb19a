package io.dragoman.cluster.roster;

import static java.util.Objects.requireNonNull;

import io.dragoman.cluster.net.Hello;
import io.dragoman.cluster.net.Peers;
import io.dragoman.cluster.raft.Consensus;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Stream;
import javax.crypto.SecretKey;
import org.jspecify.annotations.Nullable;

/** This node's place in its cluster: the latest roster that it has heard, and before the first its configuration. Any thread may use it. */
public final class Membership implements Peers {
    private static final String CLUSTER = "cluster id";

    private final NodeFolder folder;
    private final NodeFolder.Card atStart;
    private final Shape shape;
    private final SortedMap<String, InetSocketAddress> configured;
    private final String keyDigest;
    private volatile @Nullable Roster roster;
    private volatile boolean bringsImport;

    /** A configured address counts before the roster's, so that a node can be moved, or reached through a proxy. */
    public Membership(
            NodeFolder folder, Shape shape, Map<String, InetSocketAddress> configured, @Nullable SecretKey storeKey) {
        keyDigest = digestOf(storeKey);
        this.folder = folder;
        this.shape = shape;
        this.configured = new TreeMap<>(configured);
        atStart = folder.card();
        roster = atStart.roster();
    }

    public String name() {
        return atStart.node();
    }

    public String folderId() {
        return atStart.folder();
    }

    /** Its name as a voter. */
    public String peer() {
        return Consensus.peer(name(), folderId());
    }

    public Shape shape() {
        return shape;
    }

    public @Nullable Roster roster() {
        return roster;
    }

    /** This node has a single broker's data, and so must found its cluster. Say so before it hears of any. */
    public void bringImport() {
        bringsImport = true;
    }

    /** The names of the nodes to keep in touch with. */
    public List<String> others() {
        Roster known = roster;
        Stream<String> all = known == null
                ? configured.keySet().stream()
                : known.members().stream().map(Member::name);
        return all.filter(node -> !node.equals(name())).toList();
    }

    /** Takes up a roster, if it is newer and has this node. It throws if the node was a member and no longer is. */
    public synchronized void adopt(Roster heard) throws IOException {
        Roster known = roster;
        if (known != null && known.version() >= heard.version()) {
            return;
        }
        if (known != null && !known.cluster().equals(heard.cluster())) {
            return;
        }
        if (bringsImport && !peer().equals(heard.importer())) {
            throw new IOException("the node " + name() + " holds imported data, but the cluster " + heard.cluster()
                    + " has been founded without it. Give the other members empty data folders");
        }
        Member own = heard.member(name());
        if (own != null && folderId().equals(own.folder())) {
            folder.save(heard);
            roster = heard;
        } else if (known != null) {
            throw new IOException("the node " + name()
                    + " has been removed from its cluster. To add it again, give it an empty data folder");
        }
    }

    /** The first member by name founds the cluster, once every other has said that it knows of none. */
    void foundIfAllAreNew(Map<String, Status> statuses) throws IOException {
        if (roster != null
                || !configured.firstKey().equals(name())
                || !statuses.keySet().containsAll(configured.keySet())
                || statuses.values().stream().anyMatch(status -> status.rosterVersion() > 0)) {
            return;
        }
        List<Member> founders = new ArrayList<>();
        configured.forEach((node, address) -> founders.add(new Member(
                node,
                address.getHostString(),
                address.getPort(),
                requireNonNull(statuses.get(node)).folder(),
                Member.State.ACTIVE)));
        Roster first = Roster.found(shape, founders);
        adopt(bringsImport ? first.importingFrom(peer()) : first);
    }

    @Override
    public Hello own() {
        Roster known = roster;
        Map<String, String> settings = new HashMap<>(shape.settings());
        settings.put("encryption_key", keyDigest);
        if (known == null) {
            settings.put("members", String.join(", ", configured.keySet()));
        } else {
            settings.put(CLUSTER, known.cluster());
        }
        return new Hello(name(), folderId(), settings);
    }

    @Override
    public @Nullable InetSocketAddress addressOf(String node) {
        Roster known = roster;
        Member member = known == null ? null : known.member(node);
        return configured.containsKey(node) || member == null
                ? configured.get(node)
                : InetSocketAddress.createUnresolved(member.host(), member.port());
    }

    @Override
    public @Nullable String objectionTo(Hello other) {
        Roster known = roster;
        if (other.node().equals(name())) {
            return "two nodes have the name " + name();
        }
        if (known == null) {
            return configured.containsKey(other.node())
                    ? null
                    : other.node() + " is not among the members of " + name();
        }
        Member member = known.member(other.node());
        if (member == null) {
            return other.node() + " is not a member. Add it with dragoman cluster add";
        }
        return other.settings().containsKey(CLUSTER) && !other.folder().equals(member.folder())
                ? other.node() + " has the data folder " + other.folder() + ", but the cluster knows it with "
                        + member.folder()
                : null;
    }

    // A node with another key would find out only when it came to lead, and then stop.
    private static String digestOf(@Nullable SecretKey key) {
        return key == null
                ? "none"
                : "one with the digest "
                        + UUID.nameUUIDFromBytes(key.getEncoded()).toString().substring(0, 8);
    }
}
