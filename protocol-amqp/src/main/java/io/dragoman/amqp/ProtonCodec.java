package io.dragoman.amqp;

import io.dragoman.api.message.Bytes;
import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import org.apache.qpid.proton.codec.AMQPDefinedTypes;
import org.apache.qpid.proton.codec.DecoderImpl;
import org.apache.qpid.proton.codec.DroppingWritableBuffer;
import org.apache.qpid.proton.codec.EncoderImpl;
import org.jspecify.annotations.Nullable;

/** Proton-J's codec, for the frames that are not sent for each message. The connections of a thread share one. */
final class ProtonCodec {
    /** The codec remembers every descriptor that it meets, so it is replaced after decoding this much. */
    private static final int LIFETIME_BYTES = 256 * 1024;

    /** Held weakly, or the host's threads would keep this plugin's classes after it has been removed. */
    private static final ThreadLocal<WeakReference<@Nullable ProtonCodec>> OF_THREAD =
            ThreadLocal.withInitial(() -> new WeakReference<>(null));

    /** The encoder insists on a little more room than it uses. */
    private static final int SPARE_BYTES = 16;

    private static final ByteBuffer NOTHING = ByteBuffer.allocate(0);

    private final DecoderImpl decoder = new DecoderImpl();
    private final EncoderImpl encoder = new EncoderImpl(decoder);
    private int decodedBytes;

    private ProtonCodec() {
        AMQPDefinedTypes.registerAllTypes(decoder, encoder);
    }

    /** Decodes the performative that a frame's body starts with. */
    static <T> T decode(byte[] body, Class<T> type) {
        EncodingCheck.firstValueForProton(body);
        ProtonCodec codec = ofThread();
        codec.decodedBytes += body.length;
        codec.decoder.setByteBuffer(ByteBuffer.wrap(body));
        try {
            return type.cast(codec.decoder.readObject());
        } catch (RuntimeException malformed) {
            // Proton-J has no one exception for a field that is missing or of the wrong type.
            throw Fault.decoding("a malformed " + type.getSimpleName() + " frame: " + malformed.getMessage());
        } finally {
            codec.decoder.setByteBuffer(NOTHING);
        }
    }

    static Bytes encode(Object value) {
        EncoderImpl encoder = ofThread().encoder;
        DroppingWritableBuffer measure = new DroppingWritableBuffer();
        encoder.setByteBuffer(measure);
        encoder.writeObject(value);
        ByteBuffer buffer = ByteBuffer.allocate(measure.position() + SPARE_BYTES);
        encoder.setByteBuffer(buffer);
        encoder.writeObject(value);
        encoder.setByteBuffer(NOTHING);
        return Bytes.wrap(buffer.array(), 0, buffer.position());
    }

    private static ProtonCodec ofThread() {
        ProtonCodec codec = OF_THREAD.get().get();
        if (codec == null || codec.decodedBytes > LIFETIME_BYTES) {
            codec = new ProtonCodec();
            OF_THREAD.set(new WeakReference<>(codec));
        }
        return codec;
    }
}
