package io.dragoman.kernel.journal;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.dragoman.kernel.codec.ByteWriter;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import javax.crypto.AEADBadTagException;
import javax.crypto.Cipher;
import javax.crypto.Mac;
import javax.crypto.SecretKey;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/**
 * AES-256-GCM for the frames of one segment or checkpoint. Confined to one thread.
 *
 * <p>No nonce is used twice with one key. The key is the HMAC-SHA256, under the operator's, of the purpose and the
 * segment's number and random salt. The nonce is the frame's position, and each run writes only to segments of its own.
 */
final class Encryption {
    static final int TAG_BYTES = 16;

    private static final String DERIVATION = "HmacSHA256";
    private static final int NONCE_BYTES = 12;

    private final SecretKey key;
    private final Cipher cipher;
    private final ByteBuffer nonce = ByteBuffer.allocate(NONCE_BYTES);

    Encryption(SecretKey master, String purpose, SegmentHeader segment) {
        key = new SecretKeySpec(derive(master, purpose, segment.number(), segment.salt()), "AES");
        try {
            cipher = Cipher.getInstance("AES/GCM/NoPadding");
        } catch (GeneralSecurityException e) {
            throw unsupported(e);
        }
    }

    /** What a segment's header holds to show whether it has a key, and which. */
    static long check(@Nullable SecretKey master, int segment, long salt) {
        return master == null
                ? 0
                : ByteBuffer.wrap(derive(master, "check", segment, salt)).getLong() | 1;
    }

    /** Works in place. The last bytes of the range are room for the tag. */
    void encrypt(byte[] bytes, int start, int length, long position) {
        try {
            prepare(Cipher.ENCRYPT_MODE, position).doFinal(bytes, start, length - TAG_BYTES, bytes, start);
        } catch (GeneralSecurityException e) {
            throw unsupported(e);
        }
    }

    /** Works in place, and says whether the tag was right. */
    boolean decrypt(byte[] bytes, int start, int length, long position) {
        try {
            prepare(Cipher.DECRYPT_MODE, position).doFinal(bytes, start, length, bytes, start);
            return true;
        } catch (AEADBadTagException altered) {
            return false;
        } catch (GeneralSecurityException e) {
            throw unsupported(e);
        }
    }

    private Cipher prepare(int mode, long position) throws GeneralSecurityException {
        cipher.init(
                mode,
                key,
                new GCMParameterSpec(
                        TAG_BYTES * Byte.SIZE, nonce.putLong(0, position).array()));
        return cipher;
    }

    private static byte[] derive(SecretKey master, String purpose, int segment, long salt) {
        try {
            Mac mac = Mac.getInstance(DERIVATION);
            mac.init(new SecretKeySpec(master.getEncoded(), DERIVATION));
            mac.update(purpose.getBytes(US_ASCII));
            return mac.doFinal(
                    new ByteWriter().putFixedInt(segment).putFixedLong(salt).toArray());
        } catch (GeneralSecurityException e) {
            throw unsupported(e);
        }
    }

    private static IllegalStateException unsupported(GeneralSecurityException cause) {
        return new IllegalStateException("this Java cannot do AES-GCM as every one must", cause);
    }
}
