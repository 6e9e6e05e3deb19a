package io.dragoman.server.access;

import io.dragoman.api.message.Bytes;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Checks passwords against their hashes, and remembers each that was right as a salted digest, so that only the first
 * login with it is slow. Any thread that may block can use it.
 */
final class Passwords {
    private static final long WARY_NANOS = Duration.ofMinutes(1).toNanos();

    private final Map<String, PasswordHash> byUser;
    private final List<PasswordHash> decoys;
    private final byte[] salt = new byte[32];
    private final Map<String, Proven> provenByHash = new ConcurrentHashMap<>();

    /** What was proven for hashes that are still in use is kept, or a reload would make every next login slow. */
    Passwords(Map<String, PasswordHash> byUser, @Nullable Passwords earlier) {
        this.byUser = byUser;
        decoys = List.copyOf(byUser.values());
        if (earlier != null && !earlier.decoys.isEmpty()) {
            System.arraycopy(earlier.salt, 0, salt, 0, salt.length);
            provenByHash.putAll(earlier.provenByHash);
            provenByHash
                    .keySet()
                    .retainAll(decoys.stream().map(PasswordHash::toString).collect(Collectors.toSet()));
        } else if (!decoys.isEmpty()) {
            new SecureRandom().nextBytes(salt);
        }
    }

    /**
     * Whether it is the remembered password. A no is free, and would let a guesser test passwords as fast as it can
     * connect. So after one wrong password the answer is no for a while, and only {@link #isRight} tells.
     */
    boolean isPlainlyRight(String user, Bytes password) {
        byte[] digest = digest(password);
        PasswordHash hash = byUser.get(user);
        Proven proven = hash == null ? null : provenByHash.get(hash.toString());
        return proven != null && proven.matchesUnlessWary(digest);
    }

    boolean isRight(String user, Bytes password) {
        PasswordHash hash = byUser.get(user);
        if (hash == null) {
            // An unknown user must take as long as a known one, and as long each time.
            if (!decoys.isEmpty()) {
                int pick = ByteBuffer.wrap(digest(Bytes.utf8(user))).getInt();
                decoys.get(Math.floorMod(pick, decoys.size())).matches(password);
            }
            return false;
        }
        byte[] digest = digest(password);
        Proven proven = provenByHash.get(hash.toString());
        if (proven != null && proven.matches(digest)) {
            return true;
        }
        boolean right = hash.matches(password);
        if (right) {
            provenByHash.putIfAbsent(hash.toString(), new Proven(digest));
        }
        return right;
    }

    private byte[] digest(Bytes secret) {
        try {
            MessageDigest sha256 = MessageDigest.getInstance("SHA-256");
            sha256.update(salt);
            return sha256.digest(secret.toArray());
        } catch (GeneralSecurityException everyJdkHasIt) {
            throw new IllegalStateException(everyJdkHasIt);
        }
    }

    private static final class Proven {
        private final byte[] digest;
        private long waryUntilNanos = System.nanoTime();

        Proven(byte[] digest) {
            this.digest = digest;
        }

        boolean matches(byte[] offered) {
            return MessageDigest.isEqual(offered, digest);
        }

        synchronized boolean matchesUnlessWary(byte[] offered) {
            long nowNanos = System.nanoTime();
            if (nowNanos - waryUntilNanos < 0) {
                return false;
            }
            boolean right = matches(offered);
            if (!right) {
                waryUntilNanos = nowNanos + WARY_NANOS;
            }
            return right;
        }
    }
}
