package io.dragoman.server.plugin.sample;

import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelPipeline;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.util.AttributeKey;
import io.netty.util.Recycler;
import io.netty.util.concurrent.FastThreadLocal;
import java.lang.ref.SoftReference;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** What a careless plugin, or its library, leaves on a network thread. */
final class Litter {
    private static final FastThreadLocal<Litter> FAST = new FastThreadLocal<>();
    private static final ThreadLocal<List<Litter>> PLAIN = new ThreadLocal<>();
    private static final ThreadLocal<SoftReference<Litter>> SOFT = new ThreadLocal<>();
    private static final AttributeKey<Litter> KEY = AttributeKey.valueOf("litter");
    private static final Recycler<Litter> POOL = new Recycler<>() {
        @Override
        protected Litter newObject(Handle<Litter> own) {
            return new Litter(own);
        }
    };

    private final Recycler.Handle<Litter> handle;

    private Litter(Recycler.Handle<Litter> handle) {
        this.handle = handle;
    }

    static void leaveOn(ChannelPipeline pipeline) {
        Litter litter = POOL.get();
        FAST.set(litter);
        PLAIN.set(List.of(litter));
        SOFT.set(new SoftReference<>(litter));
        pipeline.channel().attr(KEY).set(litter);
        pipeline.channel().eventLoop().scheduleAtFixedRate(() -> FAST.set(litter), 1, 1, TimeUnit.HOURS);
        pipeline.addLast(new SimpleChannelInboundHandler<Litter>() {
            @Override
            protected void channelRead0(ChannelHandlerContext context, Litter never) {}
        });
        litter.handle.recycle(litter);
    }
}
