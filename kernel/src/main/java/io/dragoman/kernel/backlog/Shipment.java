package io.dragoman.kernel.backlog;

import io.dragoman.api.message.Message;
import io.dragoman.kernel.codec.MessageCodec;
import io.dragoman.kernel.journal.BodyRecord;
import io.dragoman.kernel.journal.Placement;
import java.util.ArrayList;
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

    /**
     * In place of {@link #parcel}, where a transformer may have given some variants a payload of their own. A record has
     * one payload, so those that share one make a shipment, and are written together.
     */
    public List<Parcel> parcelsApart() {
        List<Shipment> parts = new ArrayList<>(2);
        List<Parcel> parcels = new ArrayList<>(variants.size());
        for (Message variant : variants) {
            Shipment part = partFor(variant, parts);
            part.variants.add(variant);
            parcels.add(part.parcel(part.variants.size() - 1));
        }
        return parcels;
    }

    private Shipment partFor(Message variant, List<Shipment> parts) {
        for (Shipment part : parts) {
            if (MessageCodec.sharePayload(part.variants.get(0), variant)) {
                return part;
            }
        }
        Shipment part = new Shipment(new ArrayList<>(2), shared);
        parts.add(part);
        return part;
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
