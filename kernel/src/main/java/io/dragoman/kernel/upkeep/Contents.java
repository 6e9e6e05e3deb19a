package io.dragoman.kernel.upkeep;

import io.dragoman.api.message.Bytes;
import io.dragoman.api.message.Message;
import io.dragoman.kernel.backlog.StoredEntry;
import io.dragoman.kernel.journal.ItemKind;
import java.io.IOException;

/** Takes all that a store holds: first its catalog items, then its entries, in order within each lane of a backlog. */
public interface Contents {
    /**
     * A queue, session, subscription or the like.
     *
     * @param number positive; entries and other items refer to it
     * @param fields as the kind's owner encodes them, in store format 1
     */
    void item(long number, ItemKind kind, Bytes fields) throws IOException;

    void entry(StoredEntry entry, Message message) throws IOException;
}
