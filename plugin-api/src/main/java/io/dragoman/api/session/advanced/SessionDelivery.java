package io.dragoman.api.session.advanced;

import io.dragoman.api.message.Assurance;
import io.dragoman.api.session.Completion;
import io.dragoman.api.session.Delivery;
import java.util.List;

/** A delivery for a {@link LastingSession}'s subscriptions. The broker implements it. */
public interface SessionDelivery extends Delivery {
    /** The subscriptions that it matches. It may be empty for a resumed delivery. */
    List<Subscription> subscriptions();

    /** The weaker of the message's assurance and the strongest subscription's. At most once takes no window. */
    Assurance assurance();

    /** From 1 to 65,535, unique among the session's unsettled deliveries and kept on resuming; 0 if at most once. */
    int ticket();

    /** Whether an earlier connection of this session left it unsettled. Those come first, in their first order. */
    boolean resumed();

    /** Whether {@link #markReceived} was called for it on an earlier connection. */
    boolean received();

    /** Records that the client has the message, though it has not finished with the ticket. */
    void markReceived(Completion completion);
}
