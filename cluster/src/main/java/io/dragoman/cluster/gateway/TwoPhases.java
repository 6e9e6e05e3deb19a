package io.dragoman.cluster.gateway;

import io.dragoman.api.message.Bytes;
import io.dragoman.api.session.Completion;
import io.dragoman.api.session.Refusal;
import io.dragoman.cluster.relay.Command;
import io.dragoman.cluster.relay.Findings;
import java.util.List;
import java.util.function.Consumer;

/**
 * Ends a transaction that has a branch in several partitions. The coordinator's is prepared last, committed last and rolled
 * back first, so whatever is left if this node dies can be finished by the partitions: see {@link Doubt}.
 */
record TwoPhases(Exchange exchange, Bytes id, int coordinator, List<Integer> others) {
    static TwoPhases of(Exchange exchange, Bytes id, int coordinator) {
        return new TwoPhases(
                exchange,
                id,
                coordinator,
                exchange.partitions.stream()
                        .filter(partition -> partition != coordinator)
                        .toList());
    }

    /** Commits branches that are open, or rolls them all back and says why. */
    void prepareAndCommit(Completion then) {
        if (others.isEmpty()) {
            commit(then);
        } else {
            prepare(new Command.Decide(id), refusal -> {
                if (refusal == null) {
                    commit(then);
                } else {
                    then.done(refusal);
                }
            });
        }
    }

    /** If one is refused, all are rolled back, unless someone else is ending them. */
    void prepare(Command atCoordinator, Completion then) {
        Completion undoIfRefused = refusal -> {
            if (refusal == null || refusal.reason() == Refusal.Reason.IN_USE) {
                then.done(refusal);
            } else {
                rollback(undone -> then.done(refusal));
            }
        };
        exchange.ask(others, new Command.Prepare(id), answers -> {
            if (answers.refusal() == null) {
                atCoordinator(atCoordinator, undoIfRefused);
            } else {
                undoIfRefused.done(answers.refusal());
            }
        });
    }

    /** Another that is not found has been committed before, since the coordinator's is prepared. */
    void commit(Completion then) {
        exchange.ask(others, new Command.Commit(id), answers -> atCoordinator(new Command.Commit(id), then));
    }

    void rollback(Completion then) {
        atCoordinator(new Command.Rollback(id), refusal -> {
            boolean committing = refusal != null && refusal.reason() != Refusal.Reason.NOT_FOUND;
            exchange.ask(committing ? List.of() : others, new Command.Rollback(id), answers -> then.done(refusal));
        });
    }

    /** Finds out whether the coordinator's is prepared. Alone it needs no care, and is said not to be. */
    void isPrepared(Consumer<Boolean> then) {
        exchange.ask(
                others.isEmpty() ? List.of() : List.of(coordinator),
                new Command.ListPrepared(),
                answers -> then.accept(answers.found(Findings::branches).anyMatch(id::equals)));
    }

    void atCoordinator(Command command, Completion then) {
        exchange.ask(List.of(coordinator), command, answers -> then.done(answers.refusal()));
    }
}
