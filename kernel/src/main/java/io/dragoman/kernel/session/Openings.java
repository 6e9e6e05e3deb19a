package io.dragoman.kernel.session;

import io.dragoman.kernel.codec.ByteReader;
import io.dragoman.kernel.codec.ByteWriter;
import java.util.HashSet;
import java.util.Set;

/** The requests that opened or joined one branch, by which a replay of it is told from a new use of its id. */
final class Openings {
    static final int REQUEST_BYTES = 80;

    private final Set<Long> requests = new HashSet<>(2);

    boolean isEmpty() {
        return requests.isEmpty();
    }

    boolean contains(long request) {
        return requests.contains(request);
    }

    /** Returns whether it is new. */
    boolean add(long request) {
        return requests.add(request);
    }

    long footprint() {
        return (long) requests.size() * REQUEST_BYTES;
    }

    ByteWriter write(ByteWriter out) {
        out.putNumber(requests.size());
        requests.forEach(out::putSigned);
        return out;
    }

    void restore(ByteReader in) {
        for (int remaining = in.getInt(); remaining > 0; remaining--) {
            requests.add(in.getSigned());
        }
    }
}
