package io.dragoman.stomp;

import io.dragoman.api.session.Session;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A connection's open transactions, by its client's names for them. Confined to the connection's thread. */
final class Transactions {
    private final Session session;
    private final Map<String, OpenTransaction> open = new HashMap<>();

    Transactions(Session session) {
        this.session = session;
    }

    void begin(Frame frame) {
        String name = frame.name(Header.TRANSACTION);
        if (open.containsKey(name)) {
            throw new Fault("the transaction " + Fault.quoted(name) + " is already open");
        }
        if (open.size() >= Limits.MAX_TRANSACTIONS) {
            throw new Fault("a connection has at most " + Limits.MAX_TRANSACTIONS + " open transactions");
        }
        open.put(name, new OpenTransaction(session.begin(), new ArrayList<>()));
    }

    /** The transaction that a SEND, ACK or NACK is part of, if any. */
    @Nullable
    OpenTransaction namedBy(Frame frame) {
        String name = frame.text(Header.TRANSACTION);
        return name == null ? null : existing(name, open.get(name));
    }

    /** The transaction that a COMMIT or ABORT ends. Its name is free again at once. */
    OpenTransaction end(Frame frame) {
        String name = frame.required(Header.TRANSACTION);
        return existing(name, open.remove(name));
    }

    private static OpenTransaction existing(String name, @Nullable OpenTransaction transaction) {
        if (transaction == null) {
            throw new Fault("unknown transaction " + Fault.quoted(name));
        }
        return transaction;
    }
}
