package io.dragoman.cluster.gateway;

import io.dragoman.api.message.Bytes;
import io.dragoman.api.message.Message;
import io.dragoman.api.session.Completion;
import io.dragoman.api.session.Delivery;
import io.dragoman.api.session.Settlement;
import io.dragoman.api.session.Transaction;
import io.dragoman.cluster.gateway.Exchange.Pace;
import io.dragoman.cluster.relay.Command;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Puts a transaction's sends and settlements into its branch in the partition that each concerns. Confined to the connection's thread. */
abstract class BranchWork implements Transaction {
    final ClusterSession session;
    final Itinerary itinerary;

    BranchWork(ClusterSession session) {
        this.session = session;
        itinerary = session.itinerary();
    }

    /** The id of its branch, which is open in this partition by the time that a later request gets there. */
    abstract Bytes branchIn(int partition);

    @Override
    public final void send(Message message, Completion completion) {
        int partition = session.partitionOf(message.address());
        itinerary.ask(
                List.of(partition),
                Pace.PIPELINED,
                message.footprint(),
                new Command.BranchSend(branchIn(partition), message),
                completion);
    }

    @Override
    public final void settle(Delivery delivery, Settlement settlement) {
        add((ClusterDelivery) delivery, settlement, null);
    }

    @Override
    public final void settle(Delivery delivery, Settlement settlement, Runnable returned) {
        add((ClusterDelivery) delivery, settlement, returned);
    }

    /** Ends the branches in these partitions by some steps, and then answers. */
    final void end(Bytes id, List<Integer> partitions, Completion completion, BiConsumer<TwoPhases, Completion> steps) {
        int coordinator = itinerary.gateway().partitioning().ofBranch(id);
        itinerary.submit(
                partitions,
                partitions.size() == 1 ? Pace.PIPELINED : Pace.BARRIER,
                Itinerary.REQUEST_BYTES,
                exchange -> steps.accept(
                        TwoPhases.of(exchange, id, coordinator), refusal -> exchange.finish(completion, refusal)));
    }

    /** The completion, once no delivery can return any more. */
    final Completion atTheEnd(Bytes id, Completion completion) {
        return refusal -> {
            // After the deliveries that the partitions have given back with this answer.
            itinerary.gateway().later(() -> session.reception().transactionEnded(id));
            completion.done(refusal);
        };
    }

    private void add(ClusterDelivery delivery, Settlement settlement, @Nullable Runnable returned) {
        if (delivery.take()) {
            Bytes id = branchIn(delivery.leg().partition);
            if (returned != null) {
                session.reception().expectReturn(id, delivery, returned);
            }
            List<Integer> partition = List.of(delivery.leg().partition);
            itinerary.inOrder(partition, () -> {
                Leg leg = itinerary.leg(delivery.leg().partition);
                leg.tell(
                        leg == delivery.leg()
                                ? new Command.BranchSettle(id, delivery.number(), settlement, returned != null)
                                : new Command.Abort(id, "a delivery was settled after its consumer had closed"));
            });
        }
    }
}
