package io.dragoman.cluster.raft;

import static org.assertj.core.api.Assertions.assertThat;

import io.dragoman.cluster.net.Network;
import io.dragoman.cluster.net.Switchboard;
import java.net.InetSocketAddress;
import org.apache.ratis.proto.RaftProtos.StartLeaderElectionRequestProto;
import org.junit.jupiter.api.Test;

class HandOverTest {
    @Test
    void anHeirThatDoesNotRunCountsAsOneThatRefuses() {
        var request = StartLeaderElectionRequestProto.newBuilder().setServerRequest(Calls.header("b", "a"));
        try (Network network = new Network(null, null, Runnable::run)) {
            var transport = new RaftTransport(
                    new Switchboard("a", network), Runnable::run, new Transfers(), new InetSocketAddress(0));

            assertThat(transport
                            .startLeaderElection(request.build())
                            .getServerReply()
                            .getSuccess())
                    .isFalse();
        }
    }
}
