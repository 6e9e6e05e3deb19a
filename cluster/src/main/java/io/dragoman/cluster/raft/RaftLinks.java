package io.dragoman.cluster.raft;

import org.apache.ratis.conf.Parameters;
import org.apache.ratis.rpc.RpcFactory;
import org.apache.ratis.rpc.RpcType;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.server.RaftServerRpc;
import org.apache.ratis.server.ServerFactory;

/**
 * Has Ratis send its messages over the cluster's own links, so that a node needs one port, one certificate and one check
 * of who is a member. Ratis makes this by its class name.
 */
public final class RaftLinks implements RpcType {
    static final String TRANSPORT = RaftTransport.class.getName();

    @Override
    public String name() {
        return RaftLinks.class.getName();
    }

    @Override
    public RpcFactory newFactory(Parameters parameters) {
        return new ServerFactory() {
            @Override
            public RaftServerRpc newRaftServerRpc(RaftServer server) {
                return parameters.getNonNull(TRANSPORT, RaftTransport.class);
            }

            @Override
            public RpcType getRpcType() {
                return RaftLinks.this;
            }
        };
    }
}
