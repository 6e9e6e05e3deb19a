package io.dragoman.kernel;

import static io.dragoman.kernel.TestClient.options;
import static io.dragoman.kernel.TestKernel.message;
import static org.assertj.core.api.Assertions.assertThat;

import io.dragoman.api.message.Address;
import io.dragoman.api.session.Completion;
import io.dragoman.api.session.Refusal;
import io.dragoman.api.session.Settlement;
import io.dragoman.api.session.Transaction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TransactionTest {
    private final TestKernel kernel = new TestKernel().start();
    private final TestClient client = kernel.connect();
    private final Transaction transaction = client.session.begin();

    @Test
    void aCommitIsOneSyncAndNothingShowsBeforeIt() {
        client.send("queue://in", "order");
        Inbox out = kernel.connect().consume("queue://out");
        transaction.settle(client.consume("queue://in").take().delivery(), Settlement.ACCEPT);
        send("queue://out", "a");
        send("queue://out", "b");
        int syncsBefore = kernel.disk.syncs;
        kernel.writerPaused = true;
        TestClient.Result commit = client.ask(transaction::commit);
        assertThat(out.texts()).isEmpty();
        assertThat(commit.answered).isFalse();

        kernel.writerPaused = false;
        assertThat(out.texts()).containsExactly("a", "b");
        assertThat(commit.succeeded()).isTrue();
        assertThat(kernel.disk.syncs - syncsBefore).isEqualTo(1);
        assertThat(kernel.cutPowerAndRestart().drain("queue://in")).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aRollbackOrALostConnectionDropsTheSendsAndFailsTheDeliveries(boolean lost) {
        client.send("queue://in", "order");
        transaction.settle(client.consume(options("queue://in"), 1).take().delivery(), Settlement.ACCEPT);
        send("queue://out", "a");
        if (lost) {
            client.close();
        } else {
            client.ask(transaction::rollback);
        }

        assertThat(kernel.drain("queue://out")).isEmpty();
        assertThat(kernel.connect().consume("queue://in").take().delivery().failures())
                .isEqualTo(1);
    }

    @Test
    void aDeliveryStaysWithTheTransactionWhenItsConsumerCloses() {
        client.send("queue://in", "order");
        Inbox inbox = client.consume("queue://in");
        transaction.settle(inbox.take().delivery(), Settlement.ACCEPT);
        inbox.close();
        assertThat(kernel.drain("queue://in")).isEmpty();

        assertThat(client.ask(transaction::commit).succeeded()).isTrue();
        assertThat(kernel.queue("in").depth()).isZero();
    }

    @Test
    void aDeliveryThatHadAlreadyGoneBackFailsTheCommit() {
        client.send("queue://in", "order");
        Inbox inbox = client.consume("queue://in");
        inbox.close();
        transaction.settle(inbox.take().delivery(), Settlement.ACCEPT);
        send("queue://out", "a");

        assertThat(client.ask(transaction::commit).reason()).isEqualTo(Refusal.Reason.INVALID);
        assertThat(kernel.drain("queue://out")).isEmpty();
    }

    @Test
    void oneSendThatCanNoLongerBeMadeFailsThemAll() {
        TestClient owner = kernel.connect();
        Address temporary = owner.session.createTemporary(Address.Kind.QUEUE, Completion.IGNORED);
        send("queue://out", "a");
        send(temporary.toString(), "b");
        owner.close();

        assertThat(client.ask(transaction::commit).reason()).isEqualTo(Refusal.Reason.NOT_FOUND);
        assertThat(kernel.drain("queue://out")).isEmpty();
    }

    @Test
    void openTransactionsHaveAMemoryLimitThatIsFreedWhenTheyEnd() {
        String large = "x".repeat(20 << 20);
        assertThat(send("queue://out", large).succeeded()).isTrue();
        assertThat(send("queue://out", large).reason()).isEqualTo(Refusal.Reason.LIMIT);
        assertThat(client.ask(transaction::commit).reason()).isEqualTo(Refusal.Reason.LIMIT);

        Transaction next = client.session.begin();
        assertThat(client.ask(done -> next.send(message("queue://out", large).build(), done))
                        .succeeded())
                .isTrue();
    }

    @Test
    void retainedValuesThatEachFitButTogetherDoNotFailTheCommit() {
        kernel.memoryBytes = 4 << 10;
        TestClient small = kernel.cutPowerAndRestart().connect();
        IntStream.range(0, 180)
                .forEach(i -> small.send(message("topic://kept" + i, "x").retain(true)));
        Transaction more = small.session.begin();
        IntStream.range(0, 50)
                .forEach(i ->
                        more.send(message("topic://more" + i, "x").retain(true).build(), Completion.IGNORED));

        assertThat(small.ask(more::commit).refusal.description()).contains("retained values");
        assertThat(small.send(message("topic://one", "x").retain(true)).succeeded())
                .isTrue();
    }

    private TestClient.Result send(String address, String text) {
        return client.ask(done -> transaction.send(message(address, text).build(), done));
    }
}
