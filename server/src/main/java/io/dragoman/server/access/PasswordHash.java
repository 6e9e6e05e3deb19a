package io.dragoman.server.access;

import io.dragoman.api.message.Bytes;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.Base64;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;

/** A salted PBKDF2-HMAC-SHA256 hash of a password, written {@code $pbkdf2-sha256$i=ITERATIONS$SALT$HASH}. */
public final class PasswordHash {
    public static final int DEFAULT_ITERATIONS = 600_000;
    public static final int MIN_ITERATIONS = 1000;
    public static final int MAX_ITERATIONS = 10_000_000;

    private static final int SALT_BYTES = 16;
    private static final int HASH_BITS = 256;
    private static final Pattern WRITTEN =
            Pattern.compile("\\$pbkdf2-sha256\\$i=(\\d{1,8})\\$([A-Za-z0-9+/]{22})\\$([A-Za-z0-9+/]{43})");

    private final int iterations;
    private final byte[] salt;
    private final byte[] hash;

    private PasswordHash(int iterations, byte[] salt, byte[] hash) {
        this.iterations = iterations;
        this.salt = salt;
        this.hash = hash;
    }

    public static PasswordHash of(String password) {
        return of(password, DEFAULT_ITERATIONS);
    }

    /** Throws {@link IllegalArgumentException} for too few iterations or too many. */
    public static PasswordHash of(String password, int iterations) {
        byte[] salt = new byte[SALT_BYTES];
        new SecureRandom().nextBytes(salt);
        return new PasswordHash(checked(iterations), salt, derive(password, salt, iterations));
    }

    /** Throws {@link IllegalArgumentException} without quoting the text, which may be a password. */
    public static PasswordHash parse(String text) {
        Matcher parts = WRITTEN.matcher(text.strip());
        if (!parts.matches()) {
            throw new IllegalArgumentException("this is not a hash. Make one with: dragoman passwd");
        }
        Base64.Decoder base64 = Base64.getDecoder();
        return new PasswordHash(
                checked(Integer.parseInt(parts.group(1))),
                base64.decode(parts.group(2)),
                base64.decode(parts.group(3)));
    }

    /** It is slow by design, so never call it on a thread that serves traffic. */
    boolean matches(Bytes password) {
        return MessageDigest.isEqual(hash, derive(password.text(), salt, iterations)) && password.isUtf8();
    }

    @Override
    public String toString() {
        Base64.Encoder base64 = Base64.getEncoder().withoutPadding();
        return "$pbkdf2-sha256$i=" + iterations + "$" + base64.encodeToString(salt) + "$" + base64.encodeToString(hash);
    }

    private static int checked(int iterations) {
        if (iterations < MIN_ITERATIONS || iterations > MAX_ITERATIONS) {
            throw new IllegalArgumentException(
                    "a hash has from " + MIN_ITERATIONS + " to " + MAX_ITERATIONS + " iterations, not " + iterations);
        }
        return iterations;
    }

    private static byte[] derive(String password, byte[] salt, int iterations) {
        try {
            return SecretKeyFactory.getInstance("PBKDF2WithHmacSHA256")
                    .generateSecret(new PBEKeySpec(password.toCharArray(), salt, iterations, HASH_BITS))
                    .getEncoded();
        } catch (GeneralSecurityException everyJdkHasIt) {
            throw new IllegalStateException(everyJdkHasIt);
        }
    }
}
