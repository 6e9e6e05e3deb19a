package io.dragoman.kernel.session;

import io.dragoman.api.message.Bytes;
import io.dragoman.kernel.codec.ByteReader;
import io.dragoman.kernel.destination.ClientName;
import io.dragoman.kernel.partition.Lineage;
import io.dragoman.kernel.time.Timers;
import java.util.List;

/** A single broker's session item, and the fields of the items that stand for it in a cluster. */
public final class StoredSession {
    private static final long FIRST_GENERATION = 1;

    private final SessionRecord whole;

    /** The reader stands after the item's kind. */
    public StoredSession(ByteReader fields) {
        whole = SessionRecord.decode(fields);
    }

    public ClientName name() {
        return whole.name();
    }

    /** For the partition that holds its client id. */
    public Bytes home(List<Integer> pieces) {
        return fields(new SessionRecord(
                whole.name(),
                whole.user(),
                whole.durable(),
                whole.expiryMillis(),
                whole.leftAt(),
                whole.parting(),
                whole.durable() ? new Lineage(FIRST_GENERATION, pieces) : Lineage.NONE));
    }

    /** For any other partition. */
    public Bytes piece() {
        return fields(new SessionRecord(
                whole.name(),
                whole.user(),
                whole.durable(),
                Timers.plus(whole.expiryMillis(), Lineage.GRACE.toMillis()),
                whole.leftAt(),
                null,
                new Lineage(FIRST_GENERATION, List.of())));
    }

    private static Bytes fields(SessionRecord session) {
        ByteReader item = new ByteReader(session.encode().toArray());
        item.getByte();
        return item.getRest();
    }
}
