package io.dragoman.server.config;

import java.io.ByteArrayOutputStream;
import java.security.PublicKey;
import java.util.Arrays;

/**
 * Wraps a key in openssl's traditional form, PKCS#1 for RSA or SEC1 for EC, as PKCS#8, which alone the JDK reads. These
 * few lines spare the broker several megabytes of Bouncy Castle.
 */
final class Pkcs8 {
    private static final int INTEGER = 0x02;
    private static final int OCTET_STRING = 0x04;
    private static final int SEQUENCE = 0x30;
    private static final int LONG_LENGTH_BIT = 0x80;

    private Pkcs8() {}

    /** The algorithm, and the curve if there is one, are taken from the public key that it should belong to. */
    static byte[] wrap(byte[] traditionalKey, PublicKey counterpart) {
        byte[] version = element(INTEGER, new byte[] {0});
        return element(SEQUENCE, version, algorithmOf(counterpart), element(OCTET_STRING, traditionalKey));
    }

    /** An encoded public key is a sequence whose first element is its algorithm. */
    private static byte[] algorithmOf(PublicKey key) {
        byte[] encoded = key.getEncoded();
        int start = 2 + extraLengthBytes(encoded[1]);
        int extra = extraLengthBytes(encoded[start + 1]);
        int length = extra == 0 ? encoded[start + 1] : 0;
        for (int i = 0; i < extra; i++) {
            length = length << 8 | (encoded[start + 2 + i] & 0xFF);
        }
        return Arrays.copyOfRange(encoded, start, start + 2 + extra + length);
    }

    private static int extraLengthBytes(byte first) {
        return (first & LONG_LENGTH_BIT) == 0 ? 0 : first & (LONG_LENGTH_BIT - 1);
    }

    private static byte[] element(int tag, byte[]... contents) {
        int length = Arrays.stream(contents).mapToInt(content -> content.length).sum();
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        out.write(tag);
        int lengthBytes = 1;
        if (length >= LONG_LENGTH_BIT) {
            lengthBytes = Integer.BYTES - Integer.numberOfLeadingZeros(length) / 8;
            out.write(LONG_LENGTH_BIT | lengthBytes);
        }
        for (int i = lengthBytes - 1; i >= 0; i--) {
            out.write(length >> (8 * i));
        }
        Arrays.stream(contents).forEach(out::writeBytes);
        return out.toByteArray();
    }
}
