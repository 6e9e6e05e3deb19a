package io.dragoman.api.protocol;

import static org.assertj.core.api.Assertions.assertThat;

import io.dragoman.api.protocol.advanced.InputControl;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.buffer.UnpooledByteBufAllocator;
import io.netty.channel.embedded.EmbeddedChannel;
import java.io.ByteArrayOutputStream;
import java.lang.reflect.Proxy;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class InputDecoderTest {
    private final UnpooledByteBufAllocator allocator = new UnpooledByteBufAllocator(true, true);
    private final ByteArrayOutputStream decoded = new ByteArrayOutputStream();
    private final List<String> aborts = new ArrayList<>();
    private InputControl.State state = InputControl.State.OPEN;
    private InputControl.State afterAFrame = InputControl.State.OPEN;
    private final EmbeddedChannel channel = new EmbeddedChannel(new Frames());
    private long reportedBytes;

    @ParameterizedTest
    @ValueSource(ints = {3000, 70_000, 900_000})
    void framesComeWholeAndTheirMemoryIsTightAndTrulyReported(int largestRead) {
        Random random = new Random(1);
        byte[] stream = new byte[12 << 20];
        random.nextBytes(stream);
        int whole = 0;
        for (int size : new int[] {9, 600_000, 5, 5000, 3 << 20, 700_000, 200_000, 1, 4 << 20}) {
            ByteBuffer.wrap(stream).putInt(whole, size + Integer.BYTES);
            whole += size + Integer.BYTES;
        }
        ByteBuffer.wrap(stream).putInt(whole, Integer.MAX_VALUE);
        channel.config().setAllocator(allocator);

        for (int at = 0; at < stream.length; ) {
            int length = Math.min(1 + random.nextInt(largestRead), stream.length - at);
            channel.writeInbound(allocator.directBuffer(largestRead).writeBytes(stream, at, length));
            at += length;
            long waiting = at - decoded.size();
            assertThat(usedBytes()).isLessThanOrEqualTo(Math.max(4096, Math.min(2 * waiting, waiting + (256 << 10))));
            assertThat(reportedBytes).isEqualTo(usedBytes());
        }
        channel.close();

        assertThat(ByteBuffer.wrap(decoded.toByteArray())).isEqualTo(ByteBuffer.wrap(stream, 0, whole));
        assertThat(usedBytes()).isZero();
        assertThat(reportedBytes).isZero();
    }

    private long usedBytes() {
        return allocator.metric().usedDirectMemory() + allocator.metric().usedHeapMemory();
    }

    @Test
    void inputWaitsForAnAnswerAndIsDroppedAfterAClose() {
        afterAFrame = InputControl.State.WAITING;
        channel.writeInbound(Unpooled.buffer().writeInt(4).writeInt(4).writeInt(4));
        channel.writeInbound(Unpooled.EMPTY_BUFFER);
        assertThat(decoded.size()).isEqualTo(4);

        state = InputControl.State.OPEN;
        afterAFrame = InputControl.State.CLOSED;
        channel.writeInbound(Unpooled.EMPTY_BUFFER);
        assertThat(decoded.size()).isEqualTo(8);

        state = InputControl.State.OPEN;
        channel.writeInbound(Unpooled.EMPTY_BUFFER);
        channel.close();
        assertThat(decoded.size()).isEqualTo(8);
        assertThat(aborts).isEmpty();
    }

    @Test
    void aFrameThatIsCutShortIsLogged() {
        channel.writeInbound(Unpooled.buffer().writeInt(4).writeInt(9).writeByte(0));

        channel.close();

        assertThat(aborts).containsExactly("the input ended 5 bytes into a frame");
    }

    private Connection host() {
        Class<?>[] types = {Connection.class, InputControl.class};
        return (Connection) Proxy.newProxyInstance(
                getClass().getClassLoader(), types, (host, method, arguments) -> switch (method.getName()) {
                    case "input" -> host;
                    case "state" -> state;
                    case "pipeline" -> channel.pipeline();
                    case "abort" -> aborts.add((String) arguments[0]);
                    default -> reportedBytes = (Long) arguments[0];
                });
    }

    private final class Frames extends InputDecoder {
        Frames() {
            super(host());
        }

        @Override
        protected void decode(ByteBuf input) {
            if (input.isReadable(Integer.BYTES) && input.isReadable(input.getInt(input.readerIndex()))) {
                decoded.writeBytes(ByteBufUtil.getBytes(input.readSlice(input.getInt(input.readerIndex()))));
                state = afterAFrame;
            }
        }
    }
}
