package io.dragoman.kernel.partition;

import io.dragoman.api.message.Address;
import java.util.concurrent.CompletableFuture;

/**
 * One kernel's place among the partitions.
 *
 * @param run no earlier kernel of this partition had the same; 0 for a single broker
 */
public record Share(Partitioning partitioning, int index, long run, Carrier carrier) {
    /** A single broker's. */
    public static final Share WHOLE = new Share(Partitioning.SINGLE, 0, 0, (partition, consignment) -> {
        throw new IllegalStateException("there is no other partition");
    });

    /** Takes messages to other partitions. */
    @FunctionalInterface
    public interface Carrier {
        /**
         * Completes, on any thread, with how many of the first messages that partition has. If it fails, the partition may
         * have any number of them. It does not block.
         */
        CompletableFuture<Integer> carry(int partition, Consignment consignment);
    }

    public boolean isWhole() {
        return partitioning.count() == 1;
    }

    /** Whether another kernel may take over while this one still runs. It learns of that only when it writes. */
    public boolean mayBeReplaced() {
        return run != 0;
    }

    public boolean has(Address address) {
        int owner = partitioning.of(address);
        return owner == index || owner == Partitioning.EVERYWHERE;
    }
}
