package io.dragoman.interop.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

/** The clients' books notice each thing that {@link FaultsTest} says does not happen. */
class LedgerTest {
    private final Ledger ledger = new Ledger("orders");
    private final Receiver receiver = new Receiver("the shop", List.of(ledger));

    @Test
    void markedRepeatsAndTheLossOrLatenessOfUnconfirmedSendsAreInOrder() {
        ledger.offer(1);
        ledger.offer(1);
        sendConfirmed(2);

        receive(2, 1, 3);
        receiver.receive(ledger.body(2), true);

        assertThat(receiver.faults()).isEmpty();
        assertThat(receiver.missing()).isEmpty();
        assertThat(receiver.readingOf(ledger).repeats()).isEqualTo(1);
    }

    @Test
    void aGapIsALossAtOnceAndAMissingEndOnlyAtTheEnd() {
        sendConfirmed(4);

        receive(0, 2);

        assertThat(receiver.faults()).containsExactly("at the shop, orders 1 was confirmed and has not come");
        assertThat(receiver.missing()).hasSize(2).last().asString().contains("orders 3");
    }

    @Test
    void whatWasNeverSentOrNotCommittedOrIsChangedIsInvented() {
        sendConfirmed(1);
        ledger.write(1);

        receive(1, 2);
        receiver.receive(ledger.body(0) + "!", false);
        receiver.receive("invoices 0 ", false);

        assertThat(receiver.faults())
                .containsExactly(
                        "at the shop, came what none of its senders sent: invoices 0 ",
                        "at the shop, orders 1 was never sent like this",
                        "at the shop, orders 2 was never sent like this",
                        "at the shop, orders 0 was never sent like this");
    }

    @Test
    void neitherAConfirmedMessageNorOneOfTheSameBatchMayBeOvertaken() {
        sendConfirmed(1);
        ledger.offer(2);

        receive(2, 1, 0);

        assertThat(receiver.faults())
                .containsExactly(
                        "at the shop, orders 1 was overtaken by 2", "at the shop, orders 0 was overtaken by 1");
    }

    @Test
    void whatIsPassedOnMayBeLateOnlyIfItsCommitWasNotAnsweredAndMayNeverBeLost() {
        sendConfirmed(4);
        receiver.doubt(ledger.body(0));
        receiver.doubt(ledger.body(1));
        receiver.doubt(ledger.body(2)).run();

        receive(3, 2, 1);

        assertThat(receiver.faults()).containsExactly("at the shop, orders 2 was overtaken by 3");
        assertThat(receiver.missing()).containsExactly("at the shop, orders 0 was confirmed and has not come");
    }

    @Test
    void aRepeatMustBeMarkedAndMayNotFollowAConfirmedSettlement() {
        sendConfirmed(2);

        receive(0, 0);
        receiver.receive(ledger.body(1), false).run();
        receiver.receive(ledger.body(1), true);

        assertThat(receiver.faults())
                .containsExactly(
                        "at the shop, orders 0 came again, and not as a redelivery",
                        "at the shop, orders 1 came back after its settlement was confirmed");
    }

    @Test
    void aTransactionComesWholeOrNotAtAll() {
        Ledger invoices = new Ledger("invoices");
        Receiver office = new Receiver("the office", List.of(invoices));
        for (int transaction = 0; transaction < 4; transaction++) {
            ledger.offer(2);
            invoices.offer(2);
        }

        receive(0, 1, 4, 5, 6);
        List.of(0, 1, 6).forEach(number -> office.receive(invoices.body(number), false));

        assertThat(Reading.torn(receiver.readingOf(ledger), office.readingOf(invoices)))
                .containsExactly(
                        "of the transaction [4, 5], the shop has 2 and the office has 0",
                        "of the transaction [6, 7], the shop has 1 and the office has 1");
    }

    private void sendConfirmed(int count) {
        ledger.offer(count).forEach(ledger::confirm);
    }

    private void receive(int... numbers) {
        for (int number : numbers) {
            receiver.receive(ledger.body(number), false);
        }
    }
}
