package io.dragoman.server.network;

import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelPipeline;

/** The last handler of every client's pipeline. It brings what a plugin's handlers throw to their connection. */
@ChannelHandler.Sharable
final class FaultCatcher extends ChannelInboundHandlerAdapter {
    private static final FaultCatcher INSTANCE = new FaultCatcher();

    private FaultCatcher() {}

    /** Puts the catcher behind any handlers that a plugin has added since the last call. */
    static void keepLast(ChannelPipeline pipeline) {
        if (!(pipeline.last() instanceof FaultCatcher)) {
            if (pipeline.context(INSTANCE) != null) {
                pipeline.remove(INSTANCE);
            }
            pipeline.addLast("faults", INSTANCE);
        }
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable problem) {
        Gate gate = context.pipeline().get(Gate.class);
        if (gate != null) {
            gate.connection().failed(problem);
        }
    }
}
