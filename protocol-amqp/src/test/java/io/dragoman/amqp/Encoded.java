package io.dragoman.amqp;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HexFormat;
import org.apache.qpid.proton.amqp.UnsignedInteger;
import org.apache.qpid.proton.codec.AMQPDefinedTypes;
import org.apache.qpid.proton.codec.DecoderImpl;
import org.apache.qpid.proton.codec.EncoderImpl;

/** Makes and reads test data with Proton-J's own codec, which is independent of the code under test. */
final class Encoded {
    private Encoded() {}

    /** The values one after another. A byte array is taken as already encoded. */
    static byte[] of(Object... values) {
        DecoderImpl decoder = new DecoderImpl();
        EncoderImpl encoder = new EncoderImpl(decoder);
        AMQPDefinedTypes.registerAllTypes(decoder, encoder);
        ByteBuffer buffer = ByteBuffer.allocate(128 * 1024);
        encoder.setByteBuffer(buffer);
        for (Object value : values) {
            if (value instanceof byte[] raw) {
                buffer.put(raw);
            } else {
                encoder.writeObject(value);
            }
        }
        return Arrays.copyOf(buffer.array(), buffer.position());
    }

    static byte[] hex(String digits) {
        return HexFormat.of().parseHex(digits.replace(" ", ""));
    }

    /** Reads one value and leaves the buffer just past it. */
    static Object next(ByteBuffer buffer) {
        DecoderImpl decoder = new DecoderImpl();
        AMQPDefinedTypes.registerAllTypes(decoder, new EncoderImpl(decoder));
        decoder.setByteBuffer(buffer);
        return decoder.readObject();
    }

    static org.apache.qpid.proton.message.Message message(byte[] bytes) {
        var message = org.apache.qpid.proton.message.Message.Factory.create();
        message.decode(bytes, 0, bytes.length);
        return message;
    }

    static byte[] bytesOf(Payload payload) {
        ByteBuf out = Unpooled.buffer();
        payload.copyTo(out, 0, payload.length());
        return ByteBufUtil.getBytes(out);
    }

    static UnsignedInteger uint(long value) {
        return UnsignedInteger.valueOf(value);
    }
}
