package io.dragoman.cluster.gateway;

import io.dragoman.api.message.Bytes;
import io.dragoman.api.session.Completion;
import io.dragoman.api.session.advanced.Branch;
import io.dragoman.cluster.gateway.Exchange.Pace;
import io.dragoman.cluster.relay.Command;
import java.util.List;

/**
 * A branch that someone else coordinates. Connections on other nodes may work in it too, so it is opened in every partition:
 * one that then lacks it has lost work, and the commit is refused.
 */
final class ClusterBranch extends BranchWork implements Branch {
    private final Bytes id;

    ClusterBranch(ClusterSession session, Bytes id) {
        super(session);
        this.id = id;
    }

    @Override
    public void open(Completion completion) {
        open(new Command.OpenBranch(id), completion);
    }

    @Override
    public void open(long request, Completion completion) {
        open(new Command.ReopenBranch(id, request), completion);
    }

    @Override
    public void abort(String cause) {
        List<Integer> all = session.everywhere();
        itinerary.inOrder(
                all, () -> all.forEach(partition -> itinerary.leg(partition).tell(new Command.Abort(id, cause))));
    }

    @Override
    public void prepare(Completion completion) {
        end(
                id,
                session.everywhere(),
                completion,
                (phases, then) -> phases.isPrepared(prepared -> {
                    if (prepared) {
                        then.done(null);
                    } else {
                        phases.prepare(new Command.Prepare(id), then);
                    }
                }));
    }

    @Override
    public void commit(Completion completion) {
        end(
                id,
                session.everywhere(),
                atTheEnd(id, completion),
                (phases, then) -> phases.isPrepared(prepared -> {
                    if (prepared) {
                        phases.commit(then);
                    } else {
                        phases.prepareAndCommit(then);
                    }
                }));
    }

    @Override
    public void rollback(Completion completion) {
        end(id, session.everywhere(), atTheEnd(id, completion), TwoPhases::rollback);
    }

    @Override
    Bytes branchIn(int partition) {
        return id;
    }

    private void open(Command command, Completion completion) {
        session.keep(session.everywhere());
        itinerary.ask(session.everywhere(), Pace.BARRIER, Itinerary.REQUEST_BYTES, command, completion);
    }
}
