package io.dragoman.kernel.destination;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.AddressPattern;
import io.dragoman.api.session.Refusal;
import io.dragoman.kernel.limit.Quota;
import io.dragoman.kernel.limit.Refused;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/** Who owns each temporary destination. Anyone may send to one that exists; only its owner may read it. */
public final class Temporaries {
    private static final int TEMPORARY_BYTES = 200;

    private final Destinations destinations;
    private final Quota quota;
    private final Map<Address, Object> owners = new HashMap<>();
    private int topicCount;

    Temporaries(Destinations destinations, Quota quota) {
        this.destinations = destinations;
        this.quota = quota;
    }

    public void create(Address address, Object owner) {
        if (exists(address)) {
            throw new Refused(Refusal.Reason.IN_USE, address + " exists already");
        }
        destinations.requireRoom();
        quota.require(cost(address));
        if (address.isQueue()) {
            destinations.queues().obtain(address);
        } else {
            topicCount++;
            destinations.announcements().created(address);
        }
        quota.take(cost(address));
        owners.put(address, owner);
    }

    /** Deletes a destination that exists, and ends its consumers. */
    public void delete(Address address) {
        owners.remove(address);
        topicCount -= address.isQueue() ? 0 : 1;
        quota.give(cost(address));
        destinations.remove(address);
    }

    /** Refuses a temporary address that has gone, or never was. */
    public void requireExisting(Address address) {
        if (address.isTemporary() && !exists(address) && destinations.share().has(address)) {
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

    int topicCount() {
        return topicCount;
    }

    boolean exists(Address address) {
        return owners.containsKey(address);
    }

    Set<Address> addresses() {
        return owners.keySet();
    }

    private static long cost(Address address) {
        return TEMPORARY_BYTES + 2L * address.name().length();
    }
}
