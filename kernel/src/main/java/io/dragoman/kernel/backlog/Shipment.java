package io.dragoman.kernel.backlog;

import io.dragoman.api.message.Message;
import io.dragoman.kernel.journal.BodyRecord;
import io.dragoman.kernel.journal.Placement;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The variants that routes made of one message. They are written when the first entry needs them on disk, and again only for another {@link Placement}. */
public final class Shipment {
    private final List<Message> variants;
    private final boolean shared;
    private @Nullable BodyRecord written;
    private Placement placement = Placement.PLAIN;

    /** Takes over the list. It is shared if more than one entry may refer to it. */
    public Shipment(List<Message> variants, boolean shared) {
        this.variants = variants;
        this.shared = shared;
    }

    /** Call once for each variant: all its entries share the result. */
    public Parcel parcel(int variant) {
        return new Parcel(variants.get(variant), this, variant);
    }

    /** Points the entry at the message on disk. The caller holds it in the ledger. */
    void place(Entry entry, int variant, Storage storage) {
        Placement wanted = storage.placementOf(variants.get(variant));
        BodyRecord body = written;
        if (body == null
                || !wanted.equals(placement)
                || !storage.journal.ledger().covers(body.position())) {
            body = storage.journal.append(variants, wanted);
            written = body;
            placement = wanted;
            entry.set(Entry.OWNS_BODY, true);
        }

        entry.set(Entry.SHARED_BODY, shared);
        entry.pointAt(body, variant);
    }
}
