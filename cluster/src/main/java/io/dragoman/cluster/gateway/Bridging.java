package io.dragoman.cluster.gateway;

import io.dragoman.kernel.bridge.BridgeRequest;
import java.util.List;

/** Says which partitions a bridge's request concerns. Its session is a lasting one, and so keeps each leg that it uses. */
final class Bridging {
    private Bridging() {}

    static List<Integer> partitionsOf(BridgeRequest request, ClusterSession session) {
        if (request instanceof BridgeRequest.Pass pass) {
            return List.of(session.partitionOf(pass.message().address()));
        } else if (request instanceof BridgeRequest.GiveUp giveUp) {
            return List.of(session.partitionOf(giveUp.message().address()));
        } else if (request instanceof BridgeRequest.Follow follow) {
            return session.span(follow.source());
        } else if (request instanceof BridgeRequest.WatchDemand watch) {
            return session.span(watch.pattern());
        }
        return session.visited();
    }
}
