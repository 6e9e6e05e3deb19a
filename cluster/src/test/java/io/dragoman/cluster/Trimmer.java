package io.dragoman.cluster;

import io.dragoman.cluster.net.Network;
import io.dragoman.cluster.net.Switchboard;
import io.dragoman.cluster.raft.Consensus;
import io.dragoman.cluster.raft.Replica;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;

/** Takes a snapshot of each group of a stopped node that is their only voter. A running one waits for 64 MB of log. */
final class Trimmer implements Consensus.Host {
    private Trimmer() {}

    static void trimAll(String peer, Path groups) throws IOException {
        try (Network network = new Network(null, null, Runnable::run);
                Consensus consensus = new Consensus(
                        peer,
                        groups,
                        new InetSocketAddress(0),
                        new Switchboard(Consensus.nodeOf(peer), network),
                        Runnable::run,
                        new Trimmer())) {
            consensus.start();
            for (int group : consensus.groups()) {
                Replica replica = consensus.join(group, "a group", List.of());
                TestCluster.await(replica::leads);
                replica.beginTenure().close();
                replica.trim();
            }
        }
    }

    @Override
    public void roleChanged(int group) {}

    @Override
    public void failed(Throwable problem) {
        throw new AssertionError(problem);
    }
}
