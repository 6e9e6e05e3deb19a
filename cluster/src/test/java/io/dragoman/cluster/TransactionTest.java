package io.dragoman.cluster;

import static io.dragoman.cluster.SharedCluster.cluster;
import static io.dragoman.cluster.TestClient.message;
import static io.dragoman.cluster.TestClient.within;
import static org.assertj.core.api.Assertions.assertThat;

import io.dragoman.api.message.Bytes;
import io.dragoman.api.message.Message;
import io.dragoman.api.session.Completion;
import io.dragoman.api.session.Refusal;
import io.dragoman.api.session.SessionOptions;
import io.dragoman.api.session.Settlement;
import io.dragoman.api.session.Transaction;
import io.dragoman.api.session.advanced.Branch;
import io.dragoman.api.session.advanced.SessionDelivery;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@ExtendWith(SharedCluster.class)
class TransactionTest {
    private final String id = UUID.randomUUID().toString();
    private final String in = cluster.in(0, "queue://in." + id);
    private final String out = cluster.in(1, "queue://out." + id);
    private final String copy = cluster.in(2, "queue://copy." + id);
    private final TestClient a = cluster.connect("a");
    private final TestClient b = cluster.connect("b");

    @Test
    void aCommitOverThreePartitionsTakesEffectInAll() {
        Transaction transaction = a.call(a.session::begin);
        TestClient.Inbox source = relay(transaction, () -> {});
        assertThat(b.drain(out)).isEmpty();

        a.succeed(transaction::commit);
        source.close();
        assertThat(List.of(b.drain(in), b.drain(out), b.drain(copy)))
                .containsExactly(List.of(), List.of("job"), List.of("job"));
    }

    @Test
    void aSendThatOnePartitionRefusesUndoesTheOthers() {
        Transaction transaction = a.call(a.session::begin);
        TestClient.Inbox source = relay(transaction, null);
        assertThat(a.ask(done -> transaction.send(
                        message(cluster.in(3, "queue://$temp.gone"), "x").build(), done)))
                .isNotNull();

        assertThat(a.ask(transaction::commit).reason()).isEqualTo(Refusal.Reason.NOT_FOUND);
        assertThat(source.take().delivery().failures()).isEqualTo(1);
        assertThat(List.of(b.drain(out), b.drain(copy))).containsOnly(List.of());
    }

    @Test
    void aRollbackGivesADeliveryBackToAClientThatKeepsIt() {
        CompletableFuture<Boolean> returned = new CompletableFuture<>();
        a.send(in, "job");
        TestClient.Inbox source = a.consume(in);
        SessionDelivery delivery = source.take().delivery();
        Transaction transaction = a.call(a.session::begin);
        a.run(() -> transaction.settle(delivery, Settlement.ACCEPT, () -> returned.complete(true)));
        a.succeed(transaction::rollback);
        assertThat(returned).isDone();

        a.run(() -> delivery.settle(Settlement.ACCEPT));
        source.close();
        assertThat(b.drain(in)).isEmpty();
    }

    @Test
    void aCommitWaitsForAFullQueueWithoutHoldingUpTheAcknowledgementThatMakesRoom() {
        String full = cluster.in(3, "queue://limited." + id);
        a.send(full, "first");
        TestClient.Inbox own = a.consume(full);
        Transaction transaction = a.call(a.session::begin);
        a.succeed(done -> transaction.send(message(out, "job").build(), done));
        a.succeed(done -> transaction.send(message(full, "second").build(), done));
        CompletableFuture<Refusal> commit = a.start(transaction::commit);

        assertThat(own.accept(2)).containsExactly("first", "second");
        assertThat(within(commit)).isNull();
        assertThat(b.drain(out)).containsExactly("job");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aPreparedBranchOutlivesItsConnectionAndIsEndedFromAnotherNode(boolean commit) {
        Branch branch = a.call(() -> a.session.distributed().branch(Bytes.utf8(id)));
        a.succeed(branch::open);
        relay(branch, null);
        a.succeed(branch::prepare);
        a.succeed(branch::prepare);
        a.close();

        assertThat(b.list(b.session.distributed()::listPrepared)).containsOnlyOnce(Bytes.utf8(id));
        Branch recovered = b.session.distributed().branch(Bytes.utf8(id));
        b.succeed(commit ? recovered::commit : recovered::rollback);
        assertThat(List.of(b.drain(in).size(), b.drain(out).size())).containsExactly(commit ? 0 : 1, commit ? 1 : 0);
        assertThat(b.ask(recovered::commit).reason()).isEqualTo(Refusal.Reason.NOT_FOUND);
    }

    @Test
    void aBranchThatTwoNodesWorkInIsCommittedInOnePhase() {
        Branch here = a.session.distributed().branch(Bytes.utf8(id));
        Branch there = b.session.distributed().branch(Bytes.utf8(id));
        a.succeed(here::open);
        b.succeed(there::open);
        a.succeed(done -> here.send(message(out, "a").build(), done));
        b.succeed(done -> there.send(message(copy, "b").build(), done));
        a.succeed(here::commit);

        assertThat(List.of(b.drain(out), b.drain(copy))).containsExactly(List.of("a"), List.of("b"));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void thePartitionsFinishWhatANodeLeftBetweenThePhases(boolean decided) {
        Bytes branchId = IntStream.range(0, 100)
                .mapToObj(number -> Bytes.utf8(id + number))
                .filter(each -> cluster.partitioning.ofBranch(each) == 1)
                .findFirst()
                .orElseThrow();
        a.send(in, "job");
        try (TestClient participant = cluster.connectDirectly(0, SessionOptions.unnamed());
                TestClient coordinator = cluster.connectDirectly(1, SessionOptions.unnamed())) {
            Branch sending = coordinator.session.distributed().branch(branchId);
            coordinator.succeed(sending::open);
            coordinator.succeed(done -> sending.send(message(out, "job").build(), done));
            Branch settling = participant.session.distributed().branch(branchId);
            participant.succeed(settling::open);
            SessionDelivery delivery = participant.consume(in).take().delivery();
            participant.run(() -> settling.settle(delivery, Settlement.ACCEPT));
            participant.succeed(settling::prepare);
            if (decided) {
                coordinator.succeed(done -> coordinator.piece().decide(branchId, done));
            }
        }

        assertThat(b.consume(decided ? out : in).accept(1)).containsExactly("job");
        try (TestClient participant = cluster.connectDirectly(0, SessionOptions.unnamed())) {
            assertThat(participant.list(participant.session.distributed()::listPrepared))
                    .doesNotContain(branchId);
        }
        assertThat(b.drain(decided ? in : out)).isEmpty();
    }

    @Test
    void aTransactionThatItsConnectionHasLeftTakesNoRoom() {
        Message message = message(out, "x").build();
        for (int round = 0; round < 30; round++) {
            try (TestClient client = cluster.connect("a")) {
                client.succeed(done -> {
                    for (int i = 1; i <= 1000; i++) {
                        client.session.begin().send(message, i == 1000 ? done : Completion.IGNORED);
                    }
                });
            }
        }
    }

    /** Takes a message from one partition, and sends it to two others. */
    private TestClient.Inbox relay(Transaction transaction, Runnable returned) {
        a.send(in, "job");
        TestClient.Inbox source = a.consume(in);
        SessionDelivery delivery = source.take().delivery();
        a.run(() -> {
            if (returned == null) {
                transaction.settle(delivery, Settlement.ACCEPT);
            } else {
                transaction.settle(delivery, Settlement.ACCEPT, returned);
            }
        });
        Stream.of(out, copy)
                .forEach(queue ->
                        a.succeed(done -> transaction.send(message(queue, "job").build(), done)));
        return source;
    }
}
