package io.dragoman.kernel.session;

import io.dragoman.api.message.Bytes;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.List;

/** Gives each user branch ids of its own: within the kernel, an id starts with its user's name and that one's length. */
final class BranchIds {
    private BranchIds() {}

    static Bytes qualify(String user, Bytes id) {
        byte[] name = user.getBytes(StandardCharsets.UTF_8);
        return Bytes.wrap(ByteBuffer.allocate(Short.BYTES + name.length + id.length())
                .putShort((short) name.length)
                .put(name)
                .put(id.toArray())
                .array());
    }

    /** The id as its client gave it. */
    static Bytes plain(Bytes qualified) {
        int start = Short.BYTES + ByteBuffer.wrap(qualified.array()).getShort(qualified.offset());
        return qualified.slice(start, qualified.length() - start);
    }

    /** The plain ids of those that are this user's. */
    static List<Bytes> ownedBy(String user, List<Bytes> qualified) {
        return qualified.stream()
                .filter(id -> id.equals(qualify(user, plain(id))))
                .map(BranchIds::plain)
                .toList();
    }
}
