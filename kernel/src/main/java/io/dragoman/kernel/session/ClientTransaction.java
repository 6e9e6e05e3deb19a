package io.dragoman.kernel.session;

import io.dragoman.api.message.Message;
import io.dragoman.api.session.Refusal;
import io.dragoman.api.session.Settlement;
import io.dragoman.kernel.destination.ClientName;
import io.dragoman.kernel.destination.Quota;
import io.dragoman.kernel.destination.Refused;
import io.dragoman.kernel.destination.Router;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An open transaction. It is held in memory, and its commit runs as one request and so is one atomic write. */
final class ClientTransaction {
    // With a full segment and one more message, a batch must fit a 31-bit offset.
    private static final long MAX_BYTES = 256L << 20;
    private static final int VERDICT_BYTES = 200;

    private final Router router;
    private final Quota quota;
    private final ClientName sender;
    private final List<Message> sends = new ArrayList<>();
    private final List<Verdict> verdicts = new ArrayList<>();
    private long bytes;
    private @Nullable Refused doom;

    ClientTransaction(Router router, Quota quota, ClientName sender) {
        this.router = router;
        this.quota = quota;
        this.sender = sender;
    }

    Due send(Message message) {
        try {
            router.plan(message);
            reserve(message.footprint());
        } catch (Refused refused) {
            doom = refused;
            throw refused;
        }
        sends.add(message);
        return Due.NOW;
    }

    /** If the client no longer held the claim, the message may be with another by now, so the commit must fail. */
    void settle(Claim claim, Settlement settlement, boolean wasHeld) {
        if (!wasHeld) {
            doom = new Refused(Refusal.Reason.INVALID, "a delivery was settled after its consumer had closed");
            return;
        }
        try {
            reserve(VERDICT_BYTES);
            verdicts.add(new Verdict(claim, settlement));
        } catch (Refused refused) {
            doom = refused;
            claim.abandon(Settlement.RELEASE);
        }
    }

    Due commit() {
        List<Router.Plan> plans;
        try {
            if (doom != null) {
                throw doom;
            }
            plans = router.planTogether(sends);
        } catch (Refused refused) {
            rollback();
            throw refused;
        }
        plans.forEach(plan -> router.deliver(plan, sender, true));
        verdicts.forEach(verdict -> verdict.claim.settle(verdict.settlement));
        quota.give(bytes);
        return Due.AFTER_SYNC;
    }

    Due rollback() {
        verdicts.forEach(verdict -> verdict.claim.settle(Settlement.FAIL));
        quota.give(bytes);
        return Due.afterSyncIf(!verdicts.isEmpty());
    }

    private void reserve(int moreBytes) {
        if (bytes + moreBytes > MAX_BYTES) {
            throw new Refused(Refusal.Reason.LIMIT, "a transaction holds at most " + (MAX_BYTES >> 20) + " MB");
        }
        quota.require(moreBytes);
        quota.take(moreBytes);
        bytes += moreBytes;
    }

    private record Verdict(Claim claim, Settlement settlement) {}
}
