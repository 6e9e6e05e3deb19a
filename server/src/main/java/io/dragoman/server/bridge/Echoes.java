package io.dragoman.server.bridge;

import io.dragoman.api.message.Bytes;
import io.dragoman.api.message.Message;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.UUID;

/**
 * Digests of what a bridge has sent to a broker that will send it back unmarked. Each cancels one arrival with the same
 * address and body. One that never comes back is forgotten, lest it cancel a true message. Confined to the bridge's loop.
 */
final class Echoes {
    static final int MAX_EXPECTED = 65_536;
    static final long PATIENCE_MILLIS = 10 * 60_000;

    private final Map<UUID, Expected> oldestFirst = new LinkedHashMap<>();

    private record Expected(int count, long untilMillis) {}

    void expect(Message sent, long now) {
        UUID digest = digestOf(sent);
        Expected before = oldestFirst.remove(digest);
        int earlier = before == null || before.untilMillis < now ? 0 : before.count;
        oldestFirst.put(digest, new Expected(earlier + 1, now + PATIENCE_MILLIS));
        if (oldestFirst.size() > MAX_EXPECTED) {
            oldestFirst.remove(oldestFirst.keySet().iterator().next());
        }
    }

    boolean isOne(Message arrived, long now) {
        if (oldestFirst.isEmpty()) {
            return false;
        }
        UUID digest = digestOf(arrived);
        Expected expected = oldestFirst.get(digest);
        if (expected == null) {
            return false;
        }
        if (expected.count == 1 || expected.untilMillis < now) {
            oldestFirst.remove(digest);
        } else {
            oldestFirst.put(digest, new Expected(expected.count - 1, expected.untilMillis));
        }
        return expected.untilMillis >= now;
    }

    private static UUID digestOf(Message message) {
        try {
            MessageDigest digest = MessageDigest.getInstance("SHA-256");
            Bytes body = message.body().content();
            digest.update((message.address() + "\0").getBytes(StandardCharsets.UTF_8));
            digest.update(body.array(), body.offset(), body.length());
            ByteBuffer bytes = ByteBuffer.wrap(digest.digest());
            return new UUID(bytes.getLong(), bytes.getLong());
        } catch (NoSuchAlgorithmException impossible) {
            throw new IllegalStateException(impossible);
        }
    }
}
