package io.dragoman.kernel.destination;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.AddressPattern;
import io.dragoman.api.session.Refusal;
import java.util.HashMap;
import java.util.Map;

/** Who owns each temporary destination. Anyone may send to one that exists; only its owner may read it. */
public final class Temporaries {
    private static final int TEMPORARY_BYTES = 200;

    private final Queues queues;
    private final Quota quota;
    private final Map<Address, Object> owners = new HashMap<>();

    Temporaries(Queues queues, Quota quota) {
        this.queues = queues;
        this.quota = quota;
    }

    public void create(Address address, Object owner) {
        quota.require(TEMPORARY_BYTES);
        if (address.isQueue()) {
            queues.obtain(address);
        }
        quota.take(TEMPORARY_BYTES);
        owners.put(address, owner);
    }

    /** Deletes a destination that exists. A queue's consumers are ended; a topic's are the caller's to end. */
    public void delete(Address address, Refusal why) {
        owners.remove(address);
        quota.give(TEMPORARY_BYTES);
        if (address.isQueue()) {
            queues.deleteTemporary(address, why);
        }
    }

    /** Refuses a temporary address that has gone, or never was. */
    public void requireExisting(Address address) {
        if (address.isTemporary() && !owners.containsKey(address)) {
            throw new Refused(Refusal.Reason.NOT_FOUND, "the temporary destination " + address + " does not exist");
        }
    }

    /** Refuses a pattern that could match a temporary destination of anyone else's. */
    public void requireReadable(AddressPattern pattern, Object reader) {
        if (!isTemporary(pattern)) {
            return;
        }
        Address address = pattern.exactAddress();
        if (address != null) {
            requireExisting(address);
        }
        if (address == null || !reader.equals(owners.get(address))) {
            throw new Refused(
                    Refusal.Reason.NOT_ALLOWED, "only the connection that made it may receive from " + pattern);
        }
    }

    /** Whether the pattern could match a temporary destination. */
    public static boolean isTemporary(AddressPattern pattern) {
        return !pattern.segments().isEmpty()
                && pattern.segments().get(0).equals(Address.TEMPORARY)
                && (pattern.openEnded() || pattern.segments().size() > 1);
    }
}
