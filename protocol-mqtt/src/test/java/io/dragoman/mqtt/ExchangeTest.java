package io.dragoman.mqtt;

import static io.dragoman.mqtt.Dialogue.CONNECT_3;
import static io.dragoman.mqtt.Dialogue.CONNECT_5;
import static org.assertj.core.api.Assertions.assertThat;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.AddressPattern;
import io.dragoman.api.message.Assurance;
import io.dragoman.api.message.Body;
import io.dragoman.api.message.Message;
import io.dragoman.api.session.Completion;
import io.dragoman.api.session.Refusal;
import io.dragoman.api.session.Refusal.Reason;
import io.dragoman.api.session.Settlement;
import io.dragoman.api.session.advanced.Subscription;
import io.dragoman.testing.host.FakeDelivery;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What is written when, as the kernel's answers and the client's acknowledgements come in. */
class ExchangeTest {
    private static final Refusal FULL = new Refusal(Reason.LIMIT, "full");
    private static final Refusal GONE = new Refusal(Reason.NOT_FOUND, "gone");

    private final Dialogue host = Dialogue.connected(CONNECT_5);

    @Test
    void nothingIsAcknowledgedBeforeItIsStored() {
        host.receive("32 ('t' 0001 ()) 34 ('t' 0002 ()) 62 (0002)").expect("");
        host.answer(null).expect("40 (0001)");
        host.answer(null).expect("50 (0002)");
        host.answer(null).expect("70 (0002)");
        assertThat(host.details).endsWith("sendOnce 2 topic://t ", "forget 2");
    }

    @Test
    void answersToPublishesWaitBehindOneThatIsHeldBackButNothingElseDoes() {
        Completion held = host.receive("32 ('full' 0001 ())").holdBack(0);
        host.receive("32 ('t' 0002 ()) 34 ('t' 0003 ()) 62 (0009) c0 ()");
        host.answer(FULL).answerAll().expect("d0 () 70 (0009)");

        held.done(null);
        host.expect("40 (0001) 40 (0002 97 (1f 'full')) 50 (0003)");
    }

    @Test
    void theAnswersBehindOneThatIsHeldBackAreBounded() {
        Dialogue older = Dialogue.connected(CONNECT_3);
        older.receive("32 ('t' 0001)".repeat(Limits.PACKET_IDS));
        assertThat(older.aborts).isEmpty();

        assertThat(older.receive("32 ('t' 0001)").aborts)
                .singleElement()
                .asString()
                .contains("packet identifiers");
    }

    @Test
    void mqtt5IsToldOfARefusalAndGoesOn() {
        host.receive("32 ('t' 0001 ()) 34 ('t' 0002 ()) 62 (0003)")
                .answer(FULL)
                .answer(FULL)
                .answer(GONE);
        host.expect("40 (0001 97 (1f 'full')) 50 (0002 97 (1f 'full')) 70 (0003 92 (1f 'no such PUBLISH is open'))");
        assertThat(host.closed).isFalse();
    }

    @ParameterizedTest
    @ValueSource(strings = {"30 ('t')", "32 ('t' 0001)", "34 ('t' 0001)"})
    void mqtt3LosesItsConnectionOnARefusal(String publish) {
        Dialogue old =
                Dialogue.connected(CONNECT_3).receive(publish).answer(FULL).expect("");
        assertThat(old.aborts).containsExactly("a PUBLISH was refused: full");
    }

    @Test
    void aReplyDestinationThatHasGoneIsLikeATopicWithNoSubscribers() {
        Dialogue.connected(CONNECT_3)
                .receive("30 ('t') 32 ('t' 0001)")
                .answer(GONE)
                .answer(GONE)
                .expect("40 (0001)");
        host.receive("34 ('t' 0001 ()) 62 (0001)").answer(GONE).answer(GONE);
        host.expect("50 (0001 10 (1f 'gone')) 70 (0001)");
    }

    @ParameterizedTest
    @ValueSource(strings = {"17 00", "27 00000010"})
    void aReasonIsLeftOutIfItIsNotWantedOrDoesNotFit(String wish) {
        Dialogue terse = Dialogue.connected("10 ('MQTT' 05 02 003c (" + wish + ") 'c')");
        terse.receive("32 ('t' 0001 ())").answer(new Refusal(Reason.NOT_ALLOWED, "not for you"));
        terse.expect("40 (0001 87 ())");
    }

    @Test
    void theReceiveMaximumCountsWhatIsOpenAndEachIdentifierOnce() {
        for (int id = 1; id < Limits.IN_FLIGHT; id++) {
            host.receive("34 ('t' %04x ()) 3c ('t' %04x ())".formatted(id, id)).answerAll();
        }
        host.receive("32 ('t' f001 ())").answerAll().receive("34 ('t' f002 ())").answer(FULL);
        host.receive("62 (0001)")
                .answerAll()
                .receive("32 ('t' f003 ()) 32 ('t' f004 ())")
                .written();
        assertThat(host.aborts).isEmpty();
        assertThat(host.receive("32 ('t' f005 ())").written()).matches("e0..93.*");
    }

    @Test
    void aDeliveryIsAcceptedAsWrittenAtQos0AndOnPubackAtQos1() {
        assertThat(host.deliver(delivery("t", 0, 0)).settlement).isEqualTo(Settlement.ACCEPT);
        FakeDelivery first = host.deliver(delivery("t", 1, 1));
        FakeDelivery second = host.deliver(delivery("t", 1, 2));
        host.expect("30 ('t' () <x>) 32 ('t' 0001 () <x>) 32 ('t' 0002 () <x>)");

        host.receive("40 (0002 10) 40 (0063)");
        assertThat(first.settlement).isNull();
        assertThat(second.settlement).isEqualTo(Settlement.ACCEPT);
        host.receive("40 (0001 99)");
        assertThat(first.settlement)
                .isEqualTo(Settlement.undeliverable("the MQTT client refused it with reason code 0x99"));
    }

    @Test
    void pubrelWaitsUntilThePubrecIsStored() {
        FakeDelivery delivery = host.deliver(delivery("t", 2, 5));
        host.expect("34 ('t' 0005 () <x>)").receive("50 (0005)").expect("");
        delivery.marking.done(null);
        host.expect("62 (0005)");
        assertThat(delivery.settlement).isNull();
        host.receive("70 (0005)");
        assertThat(delivery.settlement).isEqualTo(Settlement.ACCEPT);
    }

    @Test
    void aRefusingPubrecEndsTheExchange() {
        FakeDelivery delivery = host.deliver(delivery("t", 2, 5));
        host.expect("34 ('t' 0005 () <x>)").receive("50 (0005 80)").expect("");
        assertThat(delivery.marking).isNull();
        assertThat(delivery.settlement.outcome()).isEqualTo(Settlement.Outcome.UNDELIVERABLE);
    }

    @Test
    void aResumedDeliveryGoesOnWhereItStopped() {
        Dialogue back = new Dialogue();
        back.resumed = true;
        back.receive(CONNECT_3 + "50 (0002)").answerAll().expect("20 (0100)");
        FakeDelivery released = delivery("t", 2, 1);
        FakeDelivery unanswered = delivery("t", 2, 2);
        released.resumed = true;
        released.received = true;
        unanswered.resumed = true;
        back.deliver(released);
        back.deliver(unanswered);
        back.expect("62 (0001) 3c ('t' 0002 <x>)");
    }

    @Test
    void aPubrecForNothingInANewSessionIsToldSo() {
        host.receive("50 (0002)").expect("62 (0002 92 (1f 'no such PUBLISH is open'))");
    }

    @ParameterizedTest
    @ValueSource(strings = {"50 (0001)", "70 (0001)", "40 (0002)", "70 (0002)"})
    void theWrongAcknowledgementSettlesNothing(String wrong) {
        List<FakeDelivery> open = List.of(host.deliver(delivery("t", 1, 1)), host.deliver(delivery("t", 2, 2)));
        host.written();
        assertThat(host.receive(wrong).written()).matches("e0..82.*");
        assertThat(open).allMatch(delivery -> delivery.settlement == null);
    }

    @Test
    void everyMatchingSubscriptionAddsItsIdentifierAndAnyCanKeepTheRetainFlag() {
        Message retained = Message.to(Address.topic("t")).retain(true).build();
        FakeDelivery delivery = new FakeDelivery(retained, 0);
        delivery.subscriptions = List.of(tagged(268_435_455, false), tagged(0, false), tagged(1, false));
        host.deliver(delivery);
        delivery = new FakeDelivery(retained, 0);
        delivery.subscriptions = List.of(tagged(0, true), tagged(0, false));
        host.deliver(delivery);
        host.expect("30 ('t' (0b ffffff7f 0b 01)) 31 ('t' ())");
    }

    @Test
    void aliasesGoToTheFirstTopicsUpToTheClientsMaximum() {
        Dialogue client = Dialogue.connected("10 ('MQTT' 05 02 003c (22 0002) 'c')");
        List.of("a", "b", "c", "a", "c", "b").forEach(topic -> client.deliver(delivery(topic, 0, 0)));
        client.expect("30 ('a' (23 0001) <x>) 30 ('b' (23 0002) <x>) 30 ('c' () <x>)"
                + "30 ('' (23 0001) <x>) 30 ('c' () <x>) 30 ('' (23 0002) <x>)");
    }

    @Test
    void aPacketMayFillTheClientsMaximumAndNoAliasIsLostOnOneThatPassesIt() {
        Dialogue small = Dialogue.connected("10 ('MQTT' 05 02 003c (22 0002 27 00000014) 'c')");
        assertThat(small.deliver(delivery("a".repeat(15), 0, 0)).settlement.reason())
                .contains("21 bytes", "at most 20");
        small.deliver(delivery("b".repeat(14), 0, 0));
        small.deliver(delivery("c", 0, 0));
        small.expect("30 ('bbbbbbbbbbbbbb' () <x>) 30 ('c' (23 0001) <x>)");
    }

    @Test
    void aClientsAliasCanBeSetUsedAndSetAgain() {
        host.receive("30 ('a' (23 0040)) 30 ('b' ()) 30 ('' (23 0040)) 30 ('c' (23 0040)) 30 ('' (23 0040))");
        assertThat(host.sent).extracting(message -> message.address().name()).containsExactly("a", "b", "a", "c", "c");
    }

    @Test
    void eachFilterGetsItsOwnCodeInOneAnswer() {
        String filters = "'a' 02 '$queue/+' 01 'b' 00";
        Refusal denied = new Refusal(Reason.NOT_ALLOWED, "no");
        host.receive("82 (0001 () " + filters + ")").answer(null).answer(null).expect("");
        assertThat(host.answer(denied).written()).matches("90..0001..1f.*028f87");
        host.receive("a2 (0002 () 'a' 'b')").answer(null).answer(GONE).expect("b0 (0002 () 00 11)");

        Dialogue old = Dialogue.connected(CONNECT_3).receive("82 (0001 " + filters + ") a2 (0002 'b')");
        old.answer(null).answer(null).answer(denied).answer(GONE).expect("90 (0001 02 80 80) b0 (0002)");
    }

    private static FakeDelivery delivery(String topic, int qos, int ticket) {
        Message.Builder message =
                Message.to(Address.topic(topic)).body(Body.bytes(Body.text("x").content()));
        return new FakeDelivery(message.assurance(Qos.assurance(qos)).build(), ticket);
    }

    private static Subscription tagged(int identifier, boolean retainAsPublished) {
        long tag = SubscriptionTag.of(identifier, retainAsPublished);
        return Subscription.of(AddressPattern.parse("topic://t"), Assurance.AT_MOST_ONCE)
                .withTag(tag);
    }
}
