package io.dragoman.interop.amqp;

import static io.dragoman.interop.amqp.Peer.attach;
import static io.dragoman.interop.amqp.Peer.credit;
import static io.dragoman.interop.amqp.Peer.transfer;
import static io.dragoman.interop.amqp.Peer.uint;
import static org.assertj.core.api.Assertions.assertThat;

import io.dragoman.interop.support.Broker;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.qpid.proton.amqp.Symbol;
import org.apache.qpid.proton.amqp.UnknownDescribedType;
import org.apache.qpid.proton.amqp.UnsignedLong;
import org.apache.qpid.proton.amqp.messaging.Accepted;
import org.apache.qpid.proton.amqp.messaging.AmqpValue;
import org.apache.qpid.proton.amqp.messaging.ApplicationProperties;
import org.apache.qpid.proton.amqp.messaging.Header;
import org.apache.qpid.proton.amqp.messaging.Rejected;
import org.apache.qpid.proton.amqp.messaging.Source;
import org.apache.qpid.proton.amqp.transaction.Coordinator;
import org.apache.qpid.proton.amqp.transaction.Declare;
import org.apache.qpid.proton.amqp.transaction.Declared;
import org.apache.qpid.proton.amqp.transaction.Discharge;
import org.apache.qpid.proton.amqp.transaction.TransactionalState;
import org.apache.qpid.proton.amqp.transport.Attach;
import org.apache.qpid.proton.amqp.transport.Close;
import org.apache.qpid.proton.amqp.transport.Detach;
import org.apache.qpid.proton.amqp.transport.Disposition;
import org.apache.qpid.proton.amqp.transport.Flow;
import org.apache.qpid.proton.amqp.transport.Open;
import org.apache.qpid.proton.amqp.transport.Role;
import org.apache.qpid.proton.amqp.transport.Transfer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What a client library would not let a test choose or see. */
class FrameTest {
    @RegisterExtension
    static final Broker BROKER = new Broker();

    private String queue;

    @BeforeEach
    void name(TestInfo test) {
        queue = test.getTestMethod().orElseThrow().getName();
    }

    @Test
    void framesStayWithinTheClientsSizeAndWindow() {
        send("x".repeat(2000));
        Open open = Peer.open();
        open.setMaxFrameSize(uint(512));
        Flow narrow = credit(0, 1);
        narrow.setIncomingWindow(uint(2));
        try (Peer peer = Peer.begun(BROKER, open, 2)) {
            peer.send(attach(Role.RECEIVER, 0, queue)).send(narrow).expect(Attach.class);
            for (int i = 0; i < 2; i++) {
                assertThat(peer.expect(Transfer.class).getMore()).isTrue();
                assertThat(peer.frameBytes()).isEqualTo(512);
            }
            Flow echo = Peer.window(2, 0);
            echo.setEcho(true);
            assertThat(peer.send(echo).expect(Flow.class).getNextOutgoingId()).isEqualTo(uint(2));

            peer.send(Peer.window(2, 3)).expect(Transfer.class);
            peer.expect(Transfer.class);
            assertThat(peer.expect(Transfer.class).getMore()).isFalse();
        }
    }

    @Test
    void creditIsHonouredAndEchoed() {
        send("a", "b");
        try (Peer peer = Peer.receiver(BROKER, queue, 1)) {
            assertThat(peer.nextValue()).isEqualTo("a");
            Flow echo = credit(1, 0);
            echo.setEcho(true);

            assertThat(peer.send(echo).expect(Flow.class).getDeliveryCount()).isEqualTo(uint(1));
            assertThat(peer.send(credit(1, 1)).nextValue()).isEqualTo("b");
        }
    }

    @Test
    void aDrainEndsWithItsLastTransferOrWithTheFlagOnAndThenOff() {
        send("a");
        try (Peer peer = Peer.receiver(BROKER, queue, 0)) {
            assertThat(peer.send(drain(0, 1)).nextValue()).isEqualTo("a");

            Flow answer = peer.send(drain(1, 5)).expect(Flow.class);
            assertThat(List.of(answer.getDeliveryCount(), answer.getDrain())).containsExactly(uint(6), true);
            assertThat(peer.expect(Flow.class).getDrain()).isFalse();
        }
    }

    @Test
    void whatArrivesAfterTheCreditWasWithdrawnGoesToAnotherReceiver() {
        send("x".repeat(600), "held");
        Open open = Peer.open();
        open.setMaxFrameSize(uint(512));
        Flow narrow = credit(0, 2);
        narrow.setIncomingWindow(uint(2));
        try (Peer stopped = Peer.begun(BROKER, open, 2)) {
            stopped.send(attach(Role.RECEIVER, 0, queue)).send(narrow).skipTo(Transfer.class);
            Flow stop = credit(1, 0);
            stop.setIncomingWindow(uint(2));
            stopped.send(stop);

            try (Peer other = Peer.receiver(BROKER, queue, 1)) {
                assertThat(other.nextValue()).isEqualTo("held");
            }
        }
    }

    @Test
    void heartbeatsComeAsOftenAsTheClientAsks() {
        Open open = Peer.open();
        open.setIdleTimeOut(uint(100));
        try (Peer peer = new Peer(BROKER)) {
            assertThat(peer.send(open).skipTo(Open.class).getIdleTimeOut()).isEqualTo(uint(30_000));

            assertThat(Stream.generate(peer::next).limit(3)).containsOnlyNulls();
        }
    }

    @Test
    void aClientMaySendEverythingAtOnceAndHangUp() {
        try (Peer peer = Peer.begun(BROKER)) {
            peer.send(attach(Role.SENDER, 0, queue))
                    .send(transfer(0), new AmqpValue("hasty"))
                    .send(new Close());
        }
        try (Peer peer = Peer.receiver(BROKER, queue, 1)) {
            assertThat(peer.nextValue()).isEqualTo("hasty");
        }
    }

    @Test
    void onlyTheFiltersThatAreAppliedAreEchoed() {
        Symbol selector = Symbol.valueOf("any key");
        Attach attach = attach(Role.RECEIVER, 0, queue);
        ((Source) attach.getSource())
                .setFilter(Map.of(
                        selector,
                        new UnknownDescribedType(Symbol.valueOf("apache.org:selector-filter:string"), "a = 1"),
                        Symbol.valueOf("other"),
                        new UnknownDescribedType(Symbol.valueOf("example:regex"), ".*")));
        try (Peer peer = Peer.begun(BROKER)) {
            Map<?, ?> echoed = ((Source) peer.send(attach).expect(Attach.class).getSource()).getFilter();

            assertThat(List.<Object>copyOf(echoed.keySet())).containsExactly(selector);
        }
    }

    @Test
    void aMessageTooLargeForItsReceiverIsDeadLetteredAndBlocksNothing() {
        send("x".repeat(200), "small");
        Attach attach = attach(Role.RECEIVER, 0, queue);
        attach.setMaxMessageSize(UnsignedLong.valueOf(100));
        try (Peer peer = Peer.begun(BROKER);
                Peer dead = Peer.receiver(BROKER, "DLQ", 1)) {
            peer.send(attach).send(credit(0, 1)).expect(Attach.class);

            assertThat(peer.nextValue()).isEqualTo("small");
            dead.expect(Transfer.class);
            assertThat(dead.nextSection(ApplicationProperties.class).getValue().get("dragoman_reason"))
                    .asString()
                    .contains("max-message-size");
        }
    }

    @Test
    void anOpenTransactionRollsBackWhenItsConnectionIsLost() {
        send("taken");
        try (Peer peer = Peer.receiver(BROKER, queue, 1)) {
            assertThat(peer.nextValue()).isEqualTo("taken");
            TransactionalState state = declare(peer);
            state.setOutcome(Accepted.getInstance());
            Disposition accept = new Disposition();
            accept.setRole(Role.RECEIVER);
            accept.setFirst(uint(0));
            accept.setSettled(true);
            accept.setState(state);
            peer.send(accept).send(attach(Role.SENDER, 2, queue)).skipTo(Flow.class);
            peer.send(within(state, 2, 1), new AmqpValue("sent")).expect(Disposition.class);
        }

        try (Peer peer = Peer.receiver(BROKER, queue, 2)) {
            peer.expect(Transfer.class);
            assertThat(peer.nextSection(Header.class).getDeliveryCount()).isEqualTo(uint(1));
            send("marker");
            assertThat(peer.nextValue()).isEqualTo("marker");
        }
    }

    @Test
    void aDeliveryThatARollbackLeavesUnsettledIsStillTheClientsToAccept() {
        send("taken");
        try (Peer peer = Peer.receiver(BROKER, queue, 2)) {
            assertThat(peer.nextValue()).isEqualTo("taken");
            TransactionalState first = declare(peer);
            peer.send(provisionalAccept(first)).send(within(null, 1, 1), discharge(first, true));
            assertThat(peer.expect(Disposition.class).getRole()).isEqualTo(Role.RECEIVER);

            peer.send(within(null, 1, 2), new AmqpValue(new Declare()));
            TransactionalState second = new TransactionalState();
            second.setTxnId(((Declared) peer.expect(Disposition.class).getState()).getTxnId());
            peer.send(provisionalAccept(second)).send(within(null, 1, 3), discharge(second, false));
            Disposition settled = peer.expect(Disposition.class);
            assertThat(settled.getRole()).isEqualTo(Role.SENDER);
            assertThat(settled.getState()).isInstanceOf(Accepted.class);
        }
        send("marker");
        try (Peer peer = Peer.receiver(BROKER, queue, 1)) {
            assertThat(peer.nextValue()).isEqualTo("marker");
        }
    }

    @Test
    void aTransactionWithHalfAMessageCannotCommit() {
        try (Peer peer = Peer.sender(BROKER, queue)) {
            TransactionalState state = declare(peer);
            Transfer half = within(state, 0, 1);
            half.setMore(true);
            peer.send(half, new AmqpValue("half")).send(within(null, 1, 2), discharge(state, false));

            Peer.assertError(peer.expect(Detach.class).getError(), "amqp:transaction:rollback", "partly arrived");
        }
    }

    @Test
    void aTransactionWithARejectedSendCannotCommit() {
        try (Peer peer = Peer.sender(BROKER, queue)) {
            TransactionalState state = declare(peer);
            peer.send(within(state, 0, 1), new AmqpValue("good")).expect(Disposition.class);
            peer.send(within(state, 0, 2), "no section").expect(Disposition.class);
            Discharge commit = new Discharge();
            commit.setTxnId(state.getTxnId());

            Rejected first = (Rejected) peer.send(within(null, 1, 3), new AmqpValue(commit))
                    .expect(Disposition.class)
                    .getState();
            Rejected again = (Rejected) peer.send(within(null, 1, 4), new AmqpValue(commit))
                    .expect(Disposition.class)
                    .getState();
            Peer.assertError(first.getError(), "amqp:transaction:rollback", "described type");
            Peer.assertError(again.getError(), "amqp:transaction:unknown-id", "no such transaction");
        }
        send("marker");
        try (Peer peer = Peer.receiver(BROKER, queue, 1)) {
            assertThat(peer.nextValue()).isEqualTo("marker");
        }
    }

    @Test
    void aTransactionWithASendOnARefusedLinkCannotCommit() {
        try (Peer peer = Peer.begun(BROKER)) {
            TransactionalState state = declare(peer);
            Discharge commit = new Discharge();
            commit.setTxnId(state.getTxnId());
            peer.send(attach(Role.SENDER, 0, "queue://")).send(within(state, 0, 1), new AmqpValue("dropped"));

            Disposition answer =
                    peer.send(within(null, 1, 2), new AmqpValue(commit)).skipTo(Disposition.class);
            Peer.assertError(
                    ((Rejected) answer.getState()).getError(), "amqp:transaction:rollback", "link that had failed");
        }
    }

    /** Attaches a coordinator as handle 1, and uses delivery id 0. */
    private static TransactionalState declare(Peer peer) {
        Attach attach = attach(Role.SENDER, 1, null);
        attach.setTarget(new Coordinator());
        peer.send(attach).skipTo(Flow.class);
        peer.send(within(null, 1, 0), new AmqpValue(new Declare()));
        TransactionalState state = new TransactionalState();
        state.setTxnId(((Declared) peer.expect(Disposition.class).getState()).getTxnId());
        return state;
    }

    private static Flow drain(int deliveryCount, int credit) {
        Flow flow = credit(deliveryCount, credit);
        flow.setDrain(true);
        return flow;
    }

    private static Disposition provisionalAccept(TransactionalState transaction) {
        transaction.setOutcome(Accepted.getInstance());
        Disposition accept = new Disposition();
        accept.setRole(Role.RECEIVER);
        accept.setFirst(uint(0));
        accept.setState(transaction);
        return accept;
    }

    private static AmqpValue discharge(TransactionalState transaction, boolean fail) {
        Discharge discharge = new Discharge();
        discharge.setTxnId(transaction.getTxnId());
        discharge.setFail(fail);
        return new AmqpValue(discharge);
    }

    private static Transfer within(TransactionalState state, int handle, int id) {
        Transfer transfer = transfer(id);
        transfer.setHandle(uint(handle));
        transfer.setState(state);
        return transfer;
    }

    private void send(String... texts) {
        try (Peer peer = Peer.sender(BROKER, queue)) {
            for (int i = 0; i < texts.length; i++) {
                peer.send(transfer(i), new AmqpValue(texts[i])).expect(Disposition.class);
            }
        }
    }
}
