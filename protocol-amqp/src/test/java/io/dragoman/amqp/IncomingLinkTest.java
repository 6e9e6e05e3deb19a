package io.dragoman.amqp;

import static io.dragoman.amqp.Conversation.transfer;
import static org.assertj.core.api.Assertions.assertThat;

import io.dragoman.api.session.Completion;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.qpid.proton.amqp.UnsignedInteger;
import org.apache.qpid.proton.amqp.messaging.Accepted;
import org.apache.qpid.proton.amqp.messaging.AmqpValue;
import org.apache.qpid.proton.amqp.messaging.Header;
import org.apache.qpid.proton.amqp.messaging.Rejected;
import org.apache.qpid.proton.amqp.transport.AmqpError;
import org.apache.qpid.proton.amqp.transport.Close;
import org.apache.qpid.proton.amqp.transport.Detach;
import org.apache.qpid.proton.amqp.transport.Disposition;
import org.apache.qpid.proton.amqp.transport.End;
import org.apache.qpid.proton.amqp.transport.Flow;
import org.apache.qpid.proton.amqp.transport.LinkError;
import org.apache.qpid.proton.amqp.transport.Role;
import org.apache.qpid.proton.amqp.transport.Transfer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class IncomingLinkTest {
    private static final AmqpValue BODY = new AmqpValue("x");

    private final Conversation client = Conversation.attached(Role.SENDER, 512, 100);
    private final Dialogue host = client.host;

    @Test
    void aBatchOfSendsIsAcceptedInOneFrameButNotBeforeItIsStored() {
        IntStream.range(0, 5).forEach(id -> client.send(transfer(id), BODY));
        assertThat(client.readNames()).containsExactly("Flow");

        host.answer(0, null);
        host.answer(0, null);
        assertAccepted(client.readOnly(Disposition.class), 0, 1);
        host.answerAll();
        assertAccepted(client.readOnly(Disposition.class), 2, 4);
    }

    @Test
    void aRangeNeverCoversARejection() {
        client.send(transfer(0), BODY).send(transfer(1), "no section").send(transfer(2), BODY);
        client.readOnly(Flow.class);
        host.answerAll();

        List<Object> frames = client.read();
        assertAccepted(frames.get(0), 0, 0);
        assertThat((Object) ((Rejected) ((Disposition) frames.get(1)).getState())
                        .getError()
                        .getCondition())
                .isEqualTo(AmqpError.DECODE_ERROR);
        assertAccepted(frames.get(2), 2, 2);
    }

    @Test
    void creditReturnsOnlyAsSendsComplete() {
        IntStream.range(0, Limits.SENDER_CREDIT).forEach(id -> client.send(presettled(id), BODY));
        client.readOnly(Flow.class);
        IntStream.range(1, Limits.SENDER_CREDIT / 2).forEach(ignored -> host.answer(0, null));
        assertThat(client.read()).isEmpty();

        host.answer(0, null);
        Flow flow = client.readOnly(Flow.class);
        assertThat(flow.getDeliveryCount().intValue()).isEqualTo(Limits.SENDER_CREDIT);
        assertThat(flow.getLinkCredit().intValue()).isEqualTo(Limits.SENDER_CREDIT / 2);
    }

    @Test
    void largeMessagesGetLessCredit() {
        byte[] large = Encoded.of(new AmqpValue("x".repeat(50_000)));

        Flow flow = client.send(transfer(0), large).readOnly(Flow.class);
        assertThat(flow.getLinkCredit().intValue() + 1).isEqualTo(Limits.SENDER_CREDIT_BYTES / large.length);
    }

    @Test
    void aRangeNeverCoversAMessageThatIsHeldBack() {
        IntStream.range(0, 4).forEach(id -> client.send(transfer(id), BODY));
        client.readOnly(Flow.class);
        host.answer(0, null);
        Completion held = host.holdBack(0);
        host.answerAll();
        held.done(null);

        assertThat(client.read())
                .satisfiesExactly(
                        frame -> assertAccepted(frame, 0, 0),
                        frame -> assertAccepted(frame, 2, 3),
                        frame -> assertAccepted(frame, 1, 1));
    }

    @ParameterizedTest
    @ValueSource(strings = {"Detach", "End", "Close", "Detach End Close"})
    void goodbyesWaitForAMessageThatIsHeldBack(String goodbyes) {
        Detach detach = new Detach();
        detach.setHandle(UnsignedInteger.ZERO);
        Map<String, Object> frames = Map.of("Detach", detach, "End", new End(), "Close", new Close());
        client.send(transfer(0), BODY).readOnly(Flow.class);
        Completion held = host.holdBack(0);
        Arrays.stream(goodbyes.split(" ")).forEach(name -> client.send(frames.get(name)));
        host.answerAll();
        assertThat(client.read()).isEmpty();

        held.done(null);
        host.answerAll();
        assertThat(client.readNames()).containsExactly(("Disposition " + goodbyes).split(" "));
    }

    @Test
    void aTransferWithoutCreditEndsTheLink() {
        IntStream.range(0, Limits.SENDER_CREDIT).forEach(id -> client.send(transfer(id), BODY));
        client.readOnly(Flow.class);
        client.send(transfer(Limits.SENDER_CREDIT), BODY);

        assertThat((Object) client.readOnly(Detach.class).getError().getCondition())
                .isEqualTo(LinkError.TRANSFER_LIMIT_EXCEEDED);
        assertThat(host.sent).hasSize(Limits.SENDER_CREDIT);
    }

    @Test
    void aMessageMayBeCutIntoFramesAtAnyByte() {
        byte[] message = Encoded.of(new Header(), new AmqpValue("in two parts"));
        for (int cut = 0; cut <= message.length; cut++) {
            client.send(more(cut), Arrays.copyOfRange(message, 0, cut));
            client.send(transfer(cut), Arrays.copyOfRange(message, cut, message.length));
        }

        assertThat(host.sent)
                .hasSize(message.length + 1)
                .allSatisfy(
                        sent -> assertThat(sent.original().bytes().toArray()).isEqualTo(message));
    }

    @Test
    void abortedDeliveriesLeaveNothingBehindAndGiveTheirCreditBack() {
        for (int id = 0; id < Limits.SENDER_CREDIT + 1; id++) {
            Transfer abort = transfer(id);
            abort.setAborted(true);
            client.send(more(id), new byte[10_000]).send(abort);
        }

        assertThat(client.readNames()).containsOnly("Flow");
        assertThat(host.sent).isEmpty();
    }

    @Test
    void aMessageEndsTheLinkAsSoonAsItIsTooLarge() {
        client.send(more(0), new byte[Dialogue.MAX_MESSAGE_BYTES]);
        assertThat(client.read()).isEmpty();

        client.send(more(0), new byte[1]);
        assertThat((Object) client.readOnly(Detach.class).getError().getCondition())
                .isEqualTo(LinkError.MESSAGE_SIZE_EXCEEDED);
    }

    @Test
    void theFramesOfOneMessageCostOnlyWhatTheyCarry() {
        byte[] empty = Conversation.frame(more(0));
        IntStream.range(0, 100_000).forEach(ignored -> host.input(empty));
        assertThat(host.mostHeldBytes).isLessThanOrEqualTo(1024);

        client.send(more(0), new byte[50_000]);
        assertThat(host.mostHeldBytes).isBetween(50_000L, 100_000L);
    }

    @Test
    void aBadPresettledMessageEndsTheLinkRatherThanVanishing() {
        client.send(presettled(0), "no section").readOnly(Flow.class);
        host.answerAll();

        assertThat((Object) client.readOnly(Detach.class).getError().getCondition())
                .isEqualTo(AmqpError.DECODE_ERROR);
    }

    private static void assertAccepted(Object frame, int first, int last) {
        assertThat(frame)
                .usingRecursiveComparison()
                .isEqualTo(Conversation.disposition(first, last, Accepted.getInstance()));
    }

    private static Transfer presettled(int id) {
        Transfer transfer = transfer(id);
        transfer.setSettled(true);
        return transfer;
    }

    private static Transfer more(int id) {
        Transfer transfer = transfer(id);
        transfer.setMore(true);
        return transfer;
    }
}
