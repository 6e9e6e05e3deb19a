package io.dragoman.cluster.duty;

import io.dragoman.cluster.net.Query;
import io.dragoman.cluster.raft.Tenure;
import io.dragoman.cluster.roster.Member;
import io.dragoman.cluster.roster.Roster;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/**
 * Changes the roster, which the register's leader alone does. Any thread may ask. An answer is the new roster, or fails with
 * {@link Refused}, or with an {@link IOException} if the leader is out of reach.
 */
public final class Register {
    private final Duties.Context node;
    private volatile @Nullable Steward steward;

    record AddNode(String name, String host, int port) implements Query<Roster> {}

    record ChangeNode(String name, Member.State state) implements Query<Roster> {}

    public Register(Duties.Context node) {
        this.node = node;
        node.switchboard().answer(AddNode.class, add -> change(own -> own.add(add.name, add.host, add.port)));
        node.switchboard().answer(ChangeNode.class, next -> change(own -> own.setState(next.name, next.state)));
    }

    /** Lets a node join. It gets its share of the replicas once it has started. */
    public CompletableFuture<Roster> add(String name, String host, int port) {
        return ask(new AddNode(name, host, port));
    }

    /** Drains or removes a node, or takes that back. */
    public CompletableFuture<Roster> setState(String name, Member.State state) {
        return ask(new ChangeNode(name, state));
    }

    Office open(Tenure tenure, Runnable attention) throws IOException {
        Steward opened = new Steward(node, tenure, () -> steward = null);
        steward = opened;
        return opened;
    }

    private CompletableFuture<Roster> ask(Query<Roster> query) {
        String leader =
                node.directory().view().leaderOf(node.membership().shape().register());
        return leader == null
                ? CompletableFuture.failedFuture(new IOException("the register has no leader"))
                : node.switchboard().ask(leader, query);
    }

    private CompletableFuture<Roster> change(Amendment amendment) {
        return CompletableFuture.supplyAsync(
                () -> {
                    Steward own = steward;
                    try {
                        if (own == null) {
                            throw new IOException("the register's leader has changed");
                        }
                        return amendment.make(own);
                    } catch (IOException failed) {
                        throw new CompletionException(failed);
                    }
                },
                node.blocking());
    }

    private interface Amendment {
        Roster make(Steward steward) throws IOException;
    }
}
