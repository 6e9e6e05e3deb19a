package io.dragoman.cluster.gateway;

import io.dragoman.api.message.Bytes;
import io.dragoman.api.session.Completion;
import io.dragoman.cluster.gateway.Exchange.Pace;
import io.dragoman.cluster.relay.Command;
import io.dragoman.kernel.partition.LocalBranches;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** A connection's own transaction: a branch in each partition that it touches, of which the first coordinates. */
final class LocalTransaction extends BranchWork {
    private final List<Integer> partitions = new ArrayList<>(1);
    private @Nullable Bytes id;
    private boolean coordinatorHasIt;
    private boolean ended;

    LocalTransaction(ClusterSession session) {
        super(session);
    }

    @Override
    public void commit(Completion completion) {
        // Until the coordinator has opened its branch, a prepared one elsewhere would look abandoned.
        end(
                completion,
                (phases, then) -> phases.exchange()
                        .ask(
                                coordinatorHasIt || phases.others().isEmpty()
                                        ? List.of()
                                        : List.of(phases.coordinator()),
                                new Command.Sync(),
                                answers -> phases.prepareAndCommit(then)));
    }

    @Override
    public void rollback(Completion completion) {
        end(completion, TwoPhases::rollback);
    }

    @Override
    Bytes branchIn(int partition) {
        requireOpen();
        id = id == null ? idCoordinatedBy(partition) : id;
        if (!partitions.contains(partition)) {
            boolean coordinates = partitions.isEmpty();
            partitions.add(partition);
            session.keep(List.of(partition));
            // If it is refused, so is all that follows.
            itinerary.ask(
                    List.of(partition),
                    Pace.PIPELINED,
                    Itinerary.REQUEST_BYTES,
                    new Command.OpenBranch(id),
                    refusal -> coordinatorHasIt |= coordinates);
        }
        return id;
    }

    private void end(Completion completion, BiConsumer<TwoPhases, Completion> steps) {
        requireOpen();
        ended = true;
        if (id == null) {
            session.sync(completion);
        } else {
            end(id, List.copyOf(partitions), atTheEnd(id, completion), (phases, then) -> {
                partitions.forEach(partition -> itinerary.leg(partition).holds--);
                steps.accept(phases, then);
            });
        }
    }

    private void requireOpen() {
        if (ended) {
            throw new IllegalStateException("the transaction has ended");
        }
    }

    private Bytes idCoordinatedBy(int partition) {
        UUID unique = UUID.randomUUID();
        ByteBuffer bytes = ByteBuffer.allocate(LocalBranches.MARK.length() + 2 * Long.BYTES + Integer.BYTES)
                .put(LocalBranches.MARK.toArray())
                .putLong(unique.getMostSignificantBits())
                .putLong(unique.getLeastSignificantBits());
        Bytes candidate = Bytes.wrap(bytes.array());
        for (int attempt = 0; itinerary.gateway().partitioning().ofBranch(candidate) != partition; attempt++) {
            bytes.putInt(bytes.position(), attempt);
        }
        return Bytes.wrap(bytes.array());
    }
}
