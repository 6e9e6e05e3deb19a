package io.dragoman.cluster;

import io.dragoman.cluster.operations.Profile;
import java.net.InetSocketAddress;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a node is configured with.
 *
 * @param members where nodes are reached, this one too. They are unresolved
 * @param bind where it listens for the others
 * @param rebalanceDelay how long a partition that is in use waits before it goes back to its rightful leader
 */
public record ClusterSettings(
        String node,
        Map<String, InetSocketAddress> members,
        InetSocketAddress bind,
        int partitions,
        int replicas,
        int topicSegments,
        Duration rebalanceDelay,
        @Nullable Certificates tls,
        Profile profile) {
    /** The node's own, and those of the authorities that sign every node's. */
    public record Certificates(PrivateKey key, List<X509Certificate> chain, List<X509Certificate> authorities) {}
}
