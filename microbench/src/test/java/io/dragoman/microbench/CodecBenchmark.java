package io.dragoman.microbench;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.Body;
import io.dragoman.api.message.Bytes;
import io.dragoman.api.message.Message;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;

/**
 * A plugin's decoder, state machine and encoder, with no kernel behind them. Each batch has a connection of its own, which
 * has logged in before the clock starts. What is delivered came from no protocol, so it is encoded in full.
 */
public class CodecBenchmark extends Timed {
    private static final Message MESSAGE =
            Message.to(Address.queue("q")).body(Body.bytes(Bytes.utf8(BODY))).build();

    @Param
    public Speaker speaker;

    private final ByteBuf output = Unpooled.directBuffer();
    private Speaker.Lines lines;
    private ByteBuf sends;
    private EagerHost host;

    @Setup
    public void compose() {
        lines = speaker.lines();
        sends = Unpooled.directBuffer().writeBytes(lines.sends());
    }

    @Setup(Level.Invocation)
    public void connect() {
        host = new EagerHost(speaker.protocol(), output.clear());
        host.read(Unpooled.wrappedBuffer(lines.opening()));
        output.clear();
    }

    /** Returns the messages that came of it. */
    @Benchmark
    @OperationsPerInvocation(BATCH)
    public int decode() {
        host.read(sends.retainedDuplicate());
        return host.sent;
    }

    /** Returns the bytes that were written. */
    @Benchmark
    @OperationsPerInvocation(BATCH)
    public int encode() {
        for (int number = 1; number <= BATCH; number++) {
            host.deliver(MESSAGE, number);
        }
        return output.readableBytes();
    }

    @TearDown(Level.Invocation)
    public void hangUp() {
        host.channel.finishAndReleaseAll();
    }
}
