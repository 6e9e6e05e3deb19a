package io.dragoman.server.datagram;

import io.dragoman.api.message.Bytes;
import io.netty.util.concurrent.Ticker;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.time.Duration;
import java.util.Arrays;
import javax.crypto.KeyGenerator;
import javax.crypto.Mac;
import org.jspecify.annotations.Nullable;

/**
 * Tells who can receive at an address, and remembers nothing: a challenge is a keyed hash of the address and the current
 * period, and is good in that period and the next. Confined to its port's event loop.
 */
final class Challenges {
    static final Duration PERIOD = Duration.ofMinutes(1);

    private static final String ALGORITHM = "HmacSHA256";
    private static final int CHALLENGE_BYTES = 8;

    private final Ticker clock;

    // Made on first use, for the broker's start should not wait for the JDK's cryptography.
    private @Nullable Mac hash;

    Challenges(Ticker clock) {
        this.clock = clock;
    }

    Bytes issue(InetSocketAddress address) {
        return Bytes.wrap(challenge(address, period()));
    }

    boolean accepts(InetSocketAddress address, @Nullable Bytes proof) {
        if (proof == null || proof.length() != CHALLENGE_BYTES) {
            return false;
        }
        long period = period();
        return MessageDigest.isEqual(proof.toArray(), challenge(address, period))
                || MessageDigest.isEqual(proof.toArray(), challenge(address, period - 1));
    }

    private long period() {
        return Math.floorDiv(clock.nanoTime(), PERIOD.toNanos());
    }

    private byte[] challenge(InetSocketAddress address, long period) {
        hash = hash == null ? withNewKey() : hash;
        hash.update(address.getAddress().getAddress());
        hash.update(ByteBuffer.allocate(Integer.BYTES + Long.BYTES)
                .putInt(address.getPort())
                .putLong(period)
                .array());
        return Arrays.copyOf(hash.doFinal(), CHALLENGE_BYTES);
    }

    private static Mac withNewKey() {
        try {
            Mac keyed = Mac.getInstance(ALGORITHM);
            keyed.init(KeyGenerator.getInstance(ALGORITHM).generateKey());
            return keyed;
        } catch (GeneralSecurityException everyJdkHasIt) {
            throw new IllegalStateException(everyJdkHasIt);
        }
    }
}
