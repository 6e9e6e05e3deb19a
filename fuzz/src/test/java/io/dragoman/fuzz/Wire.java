package io.dragoman.fuzz;

import io.netty.buffer.UnpooledByteBufAllocator;
import io.netty.channel.embedded.EmbeddedChannel;
import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.List;

/** A channel without a socket, whose buffers are counted. */
public final class Wire {
    private static final int[] READ_BYTES = {24, 1, 7, 64, 200, 1000, 4000, Integer.MAX_VALUE / 2};

    private final UnpooledByteBufAllocator allocator = new UnpooledByteBufAllocator(false, true);
    private final Channel channel = new Channel();

    public Wire() {
        channel.config().setAllocator(allocator);
        channel.freezeTime();
    }

    public static byte[] join(List<byte[]> parts) {
        ByteArrayOutputStream joined = new ByteArrayOutputStream();
        parts.forEach(joined::writeBytes);
        return joined.toByteArray();
    }

    public EmbeddedChannel channel() {
        return channel;
    }

    /** Reads the input from an offset in pieces, whose size the low bits of {@code choice} pick. */
    public void read(byte[] input, int from, int choice, Runnable afterEach) {
        int step = READ_BYTES[choice & (READ_BYTES.length - 1)];
        for (int at = from; at < input.length && channel.isOpen(); at += step) {
            byte[] piece = Arrays.copyOfRange(input, at, Math.min(at + step, input.length));
            channel.writeInbound(allocator.heapBuffer(piece.length).writeBytes(piece));
            runTasks();
            afterEach.run();
        }
    }

    /** Closes it, and throws if a buffer is left. */
    public void finish() {
        channel.close();
        runTasks();
        channel.finishAndReleaseAll();
        runTasks();
        long leftBytes =
                allocator.metric().usedHeapMemory() + allocator.metric().usedDirectMemory();
        if (leftBytes != 0) {
            throw new AssertionError("buffers of " + leftBytes + " bytes were never released");
        }
    }

    /** Runs what has been submitted to the channel's event loop. */
    public void runTasks() {
        channel.runTasks();
    }

    /** Left alone, it would run its tasks in the middle of a write. A real event loop never does. */
    private static final class Channel extends EmbeddedChannel {
        @Override
        public void runPendingTasks() {}

        void runTasks() {
            super.runPendingTasks();
        }
    }
}
