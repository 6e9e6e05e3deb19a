package io.dragoman.kernel;

import static io.dragoman.kernel.TestKernel.message;
import static io.dragoman.kernel.TwoPartitions.in;
import static org.assertj.core.api.Assertions.assertThat;

import io.dragoman.api.access.Identity;
import io.dragoman.api.message.Assurance;
import io.dragoman.api.message.Bytes;
import io.dragoman.api.session.Refusal;
import io.dragoman.api.session.SessionOptions;
import io.dragoman.api.session.advanced.Branch;
import io.dragoman.api.session.advanced.SessionDelivery;
import io.dragoman.kernel.partition.Doubt;
import io.dragoman.kernel.partition.Lineage;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class PieceTest {
    private static final Bytes BRANCH = Bytes.wrap(new byte[] {1});
    private static final SessionOptions KEPT = TestKernel.kept("device", 100);

    private final TwoPartitions both = new TwoPartitions(1).start(List.of());
    private final TestKernel kernel = both.far;

    @Test
    void aSessionRemembersItsPiecesAndHandsThemToItsSuccessor() {
        TestClient first = kernel.connect(KEPT);
        long generation = first.piece().lineage().generation();
        assertThat(first.ask(done -> first.piece().notePieces(List.of(0), done)).succeeded())
                .isTrue();
        both.cutPower(kernel);
        kernel.skewClock(Duration.ofMinutes(-1));

        assertThat(kernel.connect(KEPT).piece().lineage()).isEqualTo(new Lineage(generation, List.of(0)));
        assertThat(kernel.connect(KEPT.withResume(false)).piece().lineage())
                .isEqualTo(new Lineage(generation + 1, List.of(0)));
    }

    @Test
    void aPieceIsResumedOnlyByItsOwnGenerationAndEndedOnlyByALaterOne() {
        TestClient holder = kernel.connect(Identity.ANONYMOUS, KEPT, 5);

        assertThat(kernel.connect(Identity.ANONYMOUS, KEPT, 4).ending.reason()).isEqualTo(Refusal.Reason.TAKEN_OVER);
        assertThat(holder.ending).isNull();
        assertThat(kernel.connect(Identity.ANONYMOUS, KEPT, 5).resumed).isTrue();
        assertThat(kernel.connect(Identity.ANONYMOUS, KEPT, 6).resumed).isFalse();
    }

    @Test
    void onlyTheLeadingPieceIsAnnounced() {
        Inbox events = kernel.connect().consume("topic://$events.client.>");
        kernel.connect(Identity.ANONYMOUS, KEPT, 5).close();
        assertThat(events.texts()).isEmpty();

        kernel.connect().close();
        assertThat(events.texts()).hasSize(2);
    }

    @Test
    void partitionsTakeTheTicketsInTurn() {
        String topic = in(1, "topic://t");
        TestClient subscriber = kernel.connect(KEPT).subscribe(topic, Assurance.AT_LEAST_ONCE);
        kernel.connect().send(topic, "a", "b", "c");

        assertThat(subscriber.inbox.waiting)
                .extracting(got -> ((SessionDelivery) got.delivery()).ticket())
                .containsExactly(2, 4, 6);
    }

    @Test
    void aPersistentSendThatNobodyKeepsIsStillConfirmedOnlyByAWrite() {
        String topic = in(1, "topic://unheard");
        TestClient sender = kernel.connect();
        kernel.writerPaused = true;
        assertThat(sender.send(message(topic, "fleeting").persistent(false)).succeeded())
                .isTrue();
        TestClient.Result persistent = sender.send(message(topic, "persistent"));
        assertThat(persistent.answered).isFalse();

        kernel.writerPaused = false;
        kernel.runUntilIdle();
        assertThat(persistent.succeeded()).isTrue();
    }

    @Test
    void aDecidedBranchCanOnlyBeCommitted() {
        String queue = in(1, "queue://q");
        TestClient client = kernel.connect();
        Branch branch = client.session.distributed().branch(BRANCH);
        client.ask(branch::open);
        client.ask(done -> branch.send(message(queue, "a").build(), done));
        client.ask(done -> client.piece().decide(BRANCH, done));
        both.cutPower(kernel);

        TestClient later = kernel.connect();
        assertThat(later.ask(later.session.distributed().branch(BRANCH)::rollback)
                        .reason())
                .isEqualTo(Refusal.Reason.IN_USE);
        Doubt doubt = kernel.await(kernel.border().doubts()).get(0);
        assertThat(doubt.decided()).isTrue();
        assertThat(kernel.await(kernel.border().resolve(doubt.id(), true))).isTrue();
        assertThat(kernel.drain(queue)).containsExactly("a");
        assertThat(kernel.await(kernel.border().isUndecided(doubt.id()))).isFalse();
    }

    @Test
    void aBranchIsUndecidedUntilItsClientHasGoneAndSayingSoTakesAWrite() {
        TestClient client = kernel.connect();
        client.ask(client.session.distributed().branch(BRANCH)::open);
        Bytes anonymous = Bytes.wrap(new byte[] {0, 0, 1});
        assertThat(kernel.await(kernel.border().isUndecided(anonymous))).isTrue();

        client.close();
        kernel.writerPaused = true;
        CompletableFuture<Boolean> answer = kernel.border().isUndecided(anonymous);
        kernel.runUntilIdle();
        assertThat(answer).isNotDone();
        kernel.writerPaused = false;
        assertThat(kernel.await(answer)).isFalse();
    }
}
