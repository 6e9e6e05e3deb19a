package io.dragoman.kernel.journal;

import io.dragoman.api.message.Bytes;
import io.dragoman.api.message.Message;
import io.dragoman.kernel.codec.ByteReader;
import io.dragoman.kernel.codec.ByteWriter;
import io.dragoman.kernel.codec.MessageCodec;
import java.util.List;
import net.jpountz.lz4.LZ4Factory;

/**
 * Where one message is in the log, with all its variants. It is a {@link Frames frame}, whose content is one of:
 *
 * <pre>
 * 0                       the message
 * 1  the message's size   the message as an LZ4 block
 * </pre>
 *
 * @param size on disk
 * @param savedBytes how much larger it would be without compression
 */
public record BodyRecord(long position, int size, int savedBytes) {
    private static final int PLAIN = 0;
    private static final int COMPRESSED = 1;
    // The most that the message's size takes, and so the least that compression must save.
    private static final int SIZE_BYTES = 5;
    private static final long MOST_LZ4_GAIN = 255;

    static BodyRecord append(ByteWriter out, long position, List<Message> variants, boolean compress, int tagBytes) {
        int start = Frames.begin(out);
        int content = out.size();
        MessageCodec.write(out.putByte(PLAIN), variants);
        int plainEnd = out.size();
        if (compress) {
            compress(out, content);
        }
        int savedBytes = plainEnd - out.size();
        return new BodyRecord(position, Frames.end(out, start, tagBytes), savedBytes);
    }

    /** The messages share the reader's array. */
    static List<Message> decode(ByteReader content) {
        if (content.getByte() == PLAIN) {
            return MessageCodec.read(content);
        }
        int plainBytes = content.getInt();
        Bytes block = content.getRest();
        byte[] plain = new byte[(int) Math.min(plainBytes, MOST_LZ4_GAIN * block.length())];
        LZ4Factory.safeInstance()
                .safeDecompressor()
                .decompress(block.array(), block.offset(), block.length(), plain, 0);
        return MessageCodec.read(new ByteReader(plain));
    }

    private static void compress(ByteWriter out, int content) {
        int plainBytes = out.size() - content - 1;
        byte[] block = LZ4Factory.safeInstance().fastCompressor().compress(out.array(), content + 1, plainBytes);
        if (block.length + SIZE_BYTES < plainBytes) {
            out.cutTo(content).putByte(COMPRESSED).putNumber(plainBytes).putRaw(block, 0, block.length);
        }
    }
}
