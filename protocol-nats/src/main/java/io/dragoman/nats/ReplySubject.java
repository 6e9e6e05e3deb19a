package io.dragoman.nats;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.Bytes;
import io.dragoman.api.message.Identifier;
import java.util.Base64;
import org.jspecify.annotations.Nullable;

/**
 * A reply address with the correlation value that its requester expects, spelled {@code $reply.VALUE.SUBJECT}. A NATS
 * responder copies nothing from a request but its reply subject, so the value travels in that.
 */
record ReplySubject(Address address, @Nullable Identifier correlation) {
    static final String PREFIX = "$reply.";

    /** A longer value is only a header, since clients bound the length of a line. */
    private static final int MAX_CORRELATION_BYTES = 1024;

    /** Reads any subject that can be published to, or throws {@link IllegalArgumentException}. */
    static ReplySubject parse(String subject) {
        int end = subject.startsWith(PREFIX) ? subject.indexOf('.', PREFIX.length()) : -1;
        if (end < 0) {
            return new ReplySubject(Subjects.address(subject), null);
        }
        byte[] value = Base64.getUrlDecoder().decode(subject.substring(PREFIX.length(), end));
        return new ReplySubject(Subjects.address(subject.substring(end + 1)), Identifier.fromBytes(Bytes.wrap(value)));
    }

    /** Null if the address has no subject. */
    @Nullable
    String spell() {
        String subject = Subjects.spell(address);
        Bytes value = correlation == null ? Bytes.EMPTY : correlation.asBytes();
        if (subject == null || value.length() == 0 || value.length() > MAX_CORRELATION_BYTES) {
            return subject;
        }
        return PREFIX + Base64.getUrlEncoder().withoutPadding().encodeToString(value.toArray()) + "." + subject;
    }
}
