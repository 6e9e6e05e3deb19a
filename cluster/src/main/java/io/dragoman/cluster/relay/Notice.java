package io.dragoman.cluster.relay;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.AddressPattern;
import io.dragoman.api.message.Assurance;
import io.dragoman.api.message.Message;
import io.dragoman.api.session.Refusal;
import io.dragoman.api.session.advanced.SessionDelivery;
import io.dragoman.api.session.advanced.Subscription;
import io.dragoman.kernel.partition.Lineage;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** All that a partition can tell a client's node about one leg of a session. */
public sealed interface Notice {
    /** The number of the consumer that stands for the session's own subscriptions. */
    long SUBSCRIPTIONS = 0;

    record Opened(boolean resumed, Lineage lineage) implements Notice {}

    /** The kernel refused or ended the session. */
    record Ended(Refusal why) implements Notice {}

    /** The node does not lead the partition, or no longer. What it has not answered may or may not have been done. */
    record Lost() implements Notice {}

    record Done(
            long request,
            @Nullable Refusal refusal,
            @Nullable Findings findings) implements Notice {}

    record HeldBack(long request, boolean stopsInput) implements Notice {}

    /** Deliveries and a watcher's news are numbered together, from 1. */
    record Delivered(
            long number,
            long consumer,
            Message message,
            long messageNumber,
            int failures,
            boolean firstTime,
            boolean replayed,
            boolean opensGroup,
            @Nullable Terms terms)
            implements Notice {}

    record Watched(long number, long watcher, Address address, boolean created) implements Notice {}

    record Demanded(long number, AddressPattern pattern, long demand) implements Notice {}

    /** A rollback has made a delivery unsettled again. */
    record Returned(long delivery) implements Notice {}

    record ConsumerEnded(long consumer, Refusal why) implements Notice {}

    record Deleted(Address address) implements Notice {}

    /** What a {@link SessionDelivery} adds. */
    record Terms(
            List<Subscription> subscriptions, Assurance assurance, int ticket, boolean resumed, boolean received) {}
}
