package io.dragoman.amqp;

import static io.dragoman.amqp.Conversation.credit;
import static io.dragoman.amqp.Conversation.detach;
import static io.dragoman.amqp.Conversation.disposition;
import static io.dragoman.amqp.Conversation.window;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.dragoman.api.session.Settlement;
import io.dragoman.testing.host.FakeDelivery;
import java.util.List;
import java.util.stream.Stream;
import org.apache.qpid.proton.amqp.messaging.Accepted;
import org.apache.qpid.proton.amqp.messaging.AmqpValue;
import org.apache.qpid.proton.amqp.messaging.Released;
import org.apache.qpid.proton.amqp.transport.Attach;
import org.apache.qpid.proton.amqp.transport.Disposition;
import org.apache.qpid.proton.amqp.transport.Flow;
import org.apache.qpid.proton.amqp.transport.Role;
import org.apache.qpid.proton.amqp.transport.SenderSettleMode;
import org.apache.qpid.proton.amqp.transport.Transfer;
import org.junit.jupiter.api.Test;

class ConsumerLinkTest {
    private final Conversation client = Conversation.attached(Role.RECEIVER, 512, 100);
    private final Dialogue host = client.host;

    @Test
    void creditCountsFromWhatTheClientHadSeen() {
        client.send(credit(window(0, 100), 0, 5));
        host.deliver("a");
        host.deliver("b");
        client.send(credit(window(1, 100), 1, 5));

        assertThat(host.allowed).isEqualTo(6);
    }

    @Test
    void deliveriesBeyondALoweredCreditAreHeldInOrder() {
        client.send(credit(window(0, 100), 0, 5)).send(credit(window(0, 100), 0, 0));
        host.deliver("first");
        FakeDelivery second = host.deliver("second");
        assertThat(client.read()).isEmpty();

        client.send(credit(window(0, 100), 0, 1)).readOnly(Transfer.class);
        assertThat(client.payloads.toString(ISO_8859_1)).endsWith("first");
        assertThat(host.allowed).isOne();

        client.send(detach());
        assertThat(second.settlement).isEqualTo(Settlement.RELEASE);
    }

    @Test
    void theSessionWindowBoundsWhatIsAskedOfTheBroker() {
        client.send(credit(window(0, 2), 0, 1_000_000));
        assertThat(host.allowed).isEqualTo(2);
        host.deliver("a");
        host.deliver("b");

        client.send(window(2, 3));
        assertThat(host.allowed).isEqualTo(5);
    }

    @Test
    void aMessageThatTheWindowInterruptsGoesOnBeforeAnyOther() {
        String text = "0123456789".repeat(200);
        client.send(credit(window(0, 2), 0, 10));
        host.deliver(text);
        host.deliver("next");
        assertThat(client.read()).hasSize(2).allMatch(frame -> ((Transfer) frame).getMore());
        assertThat(host.allowed).as("no more than it has sent").isOne();

        assertThat(client.send(window(2, 3)).read())
                .extracting(frame -> ((Transfer) frame).getMore())
                .containsExactly(true, true, false);
        assertThat(((AmqpValue) Encoded.message(client.payloads.toByteArray()).getBody()).getValue())
                .isEqualTo(text);
        assertThat(client.send(window(5, 1))
                        .readOnly(Transfer.class)
                        .getDeliveryId()
                        .intValue())
                .isOne();
    }

    @Test
    void aPresettledMessageIsAcceptedOnlyOnceItIsWhollyWritten() {
        Attach attach = Conversation.attach(Role.RECEIVER);
        attach.setSndSettleMode(SenderSettleMode.SETTLED);
        Conversation presettled = Conversation.begun(512, 2).send(attach).send(credit(window(0, 2), 0, 2));
        presettled.host.answerAll();
        FakeDelivery whole = presettled.host.deliver("short");
        FakeDelivery cut = presettled.host.deliver("long".repeat(200));
        presettled.send(detach());

        assertThat(whole.settlement).isEqualTo(Settlement.ACCEPT);
        assertThat(cut.settlement).isEqualTo(Settlement.RELEASE);
    }

    @Test
    void aDrainUsesUpTheCreditAfterWhatCouldBeDelivered() {
        client.send(drain(credit(window(0, 100), 0, 5)));
        host.deliver("a");
        host.answerAll();

        Flow flow = (Flow) client.read().get(1);
        assertThat(flow.getDeliveryCount().intValue()).isEqualTo(5);
        assertThat(flow.getLinkCredit().intValue()).isZero();
        client.send(credit(window(1, 100), 5, 2));
        assertThat(host.allowed).isEqualTo(3);
    }

    @Test
    void aDrainThatNewCreditCutShortTakesNoCredit() {
        client.send(drain(credit(window(0, 100), 0, 5))).send(credit(window(0, 100), 0, 5));
        host.answerAll();
        host.deliver("a");

        client.readOnly(Transfer.class);
    }

    @Test
    void aDrainWaitsForMessagesThatTheWindowHoldsBack() {
        client.send(drain(credit(window(0, 1), 0, 5)));
        host.deliver("a");
        host.answer(0, null);
        host.deliver("b");
        host.answerAll();
        assertThat(client.readNames()).containsExactly("Transfer");

        client.send(window(1, 1)).host.answerAll();
        assertThat(client.readNames()).containsExactly("Transfer", "Flow", "Flow");
    }

    @Test
    void framesBehindAnAttachAreAnsweredAfterIt() {
        Flow echo = credit(window(0, 100), 0, 3);
        echo.setEcho(true);
        Conversation eager = Conversation.begun(512, 100)
                .send(Conversation.attach(Role.RECEIVER))
                .send(echo);
        assertThat(eager.read()).isEmpty();
        eager.host.answerAll();

        assertThat(eager.readNames()).containsExactly("Attach", "Flow");
        assertThat(eager.host.allowed).isEqualTo(3);
    }

    @Test
    void aRangeSettlesEachDeliveryInItOnceHoweverWideItIs() {
        client.send(credit(window(0, 100), 0, 4));
        List<FakeDelivery> deliveries =
                Stream.of("a", "b", "c", "d").map(host::deliver).toList();
        client.send(disposition(1, 1, Released.getInstance()));
        client.send(disposition(0xFFFF_0000L, 2, Accepted.getInstance()));
        client.send(disposition(0, Integer.MAX_VALUE, null));

        assertThat(deliveries)
                .extracting(delivery -> delivery.settlement)
                .containsExactly(Settlement.ACCEPT, Settlement.RELEASE, Settlement.ACCEPT, Settlement.RELEASE);
    }

    @Test
    void anOutcomeThatIsNotSettledIsSettledByTheBrokerOnceItIsStored() {
        client.send(credit(window(0, 100), 0, 1));
        host.deliver("a");
        host.flush();
        Disposition outcome = disposition(0, 0, Accepted.getInstance());
        outcome.setSettled(false);
        assertThat(client.send(outcome).read()).isEmpty();

        host.answerAll();
        assertThat(client.readOnly(Disposition.class))
                .returns(Role.SENDER, Disposition::getRole)
                .returns(true, Disposition::getSettled);
    }

    private static Flow drain(Flow flow) {
        flow.setDrain(true);
        return flow;
    }
}
