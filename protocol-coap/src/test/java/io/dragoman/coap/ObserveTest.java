package io.dragoman.coap;

import static org.assertj.core.api.Assertions.assertThat;
import static org.eclipse.californium.core.coap.CoAP.Code.GET;

import io.dragoman.api.session.Refusal;
import io.dragoman.api.session.Settlement;
import io.dragoman.testing.host.FakeDelivery;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.eclipse.californium.core.coap.CoAP.ResponseCode;
import org.eclipse.californium.core.coap.CoAP.Type;
import org.eclipse.californium.core.coap.Message;
import org.eclipse.californium.core.coap.Request;
import org.eclipse.californium.core.coap.Response;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ObserveTest {
    private static final byte[] SMALL = {1};
    private static final byte[] THREE_BLOCKS = new byte[2049];

    private final Device device = new Device();

    @AfterEach
    void leave() {
        device.channel.finishAndReleaseAll();
    }

    @Test
    void aNotificationIsRepeatedUntilItsAcknowledgementSettlesIt() {
        device.observe("$queue/q");
        FakeDelivery delivery = device.deliver("queue://q", SMALL);
        Message notification = device.hearOne();
        device.pass(Duration.ofSeconds(3));
        assertThat(device.hearOne().getBytes()).isEqualTo(notification.getBytes());
        device.input(Wire.write(Wire.empty(), Type.ACK, notification.getMID() ^ 1));
        assertThat(delivery.settlement).isNull();
        assertThat(device.allowed).isEqualTo(1);

        device.reply(Type.ACK, notification);
        device.reply(Type.ACK, notification);
        device.pass(Duration.ofMinutes(2));
        assertThat(delivery.settlement).isEqualTo(Settlement.ACCEPT);
        assertThat(device.allowed).isEqualTo(2);
        assertThat(device.hear()).isEmpty();
    }

    @Test
    void aPeerThatNeverAnswersLosesItsConnectionAndSettlesNothing() {
        device.observe("$queue/q");
        FakeDelivery delivery = device.deliver("queue://q", SMALL);
        device.pass(Duration.ofSeconds(61));
        assertThat(device.closed).isFalse();

        device.pass(Duration.ofSeconds(40));
        assertThat(device.hear()).hasSize(5);
        assertThat(device.aborts).containsExactly("it did not answer a message that was sent 5 times");
        assertThat(delivery.settlement).isNull();
    }

    @Test
    void aResetEndsOneObservationAndLetsTheNextNotificationGo() {
        device.observe("a");
        FakeDelivery unwanted = device.deliver("topic://a", SMALL);
        Message first = device.hearOne();
        Request other = device.observe("b");
        device.deliver("topic://b", SMALL);
        assertThat(device.hear()).as("a second before the first is answered").isEmpty();

        device.reply(Type.RST, first);
        assertThat(device.hearOne().getToken()).isEqualTo(other.getToken());
        assertThat(device.requests).endsWith("close");
        assertThat(unwanted.settlement).isNull();
    }

    @Test
    void registeringAgainDoesNotMakeANotificationUnderWayLookStale() {
        Request first = device.observe("$queue/q");
        device.deliver("queue://q", SMALL);
        int notified = device.hearOne().getOptions().getObserve();
        device.pass(Duration.ofSeconds(1));

        Request again = device.request(GET, "$queue/q").setObserve();
        again.setToken(first.getToken());
        assertThat(device.ask(again).getOptions().getObserve()).isLessThan(notified);
        assertThat(device.requests).containsOnlyOnce("consume");
    }

    @Test
    void aLargeMessageIsAcceptedOnlyOnceItsLastBlockIsAcknowledged() {
        device.observe("$queue/q");
        FakeDelivery delivery = device.deliver("queue://q", THREE_BLOCKS);
        device.reply(Type.ACK, device.hearOne());
        assertThat(device.ask(block(1)).getPayloadSize()).isEqualTo(1024);
        assertThat(device.ask(block(3)).getCode()).isEqualTo(ResponseCode.BAD_OPTION);
        List<Message> last = device.send(block(2)).hear();
        assertThat(last).extracting(Message::getType).containsExactly(Type.ACK, Type.CON);
        assertThat(delivery.settlement).isNull();

        device.reply(Type.ACK, last.get(1));
        assertThat(delivery.settlement).isEqualTo(Settlement.ACCEPT);
    }

    @Test
    void aLargeMessageThatIsNotFetchedIsAFailedAttempt() {
        device.observe("$queue/q");
        FakeDelivery delivery = device.deliver("queue://q", THREE_BLOCKS);
        device.reply(Type.ACK, device.hearOne());
        device.pass(Duration.ofSeconds(92));
        assertThat(delivery.settlement).isNull();

        device.pass(Duration.ofSeconds(1));
        assertThat(delivery.settlement).isEqualTo(Settlement.FAIL);
    }

    @Test
    void aWildcardsNotificationSaysWhereItIsFromOrIsUndeliverable() {
        device.observe("a/>");
        String longName = "x".repeat(250);
        device.deliver("topic://a.1/2." + longName + "." + longName, THREE_BLOCKS);

        assertThat(device.hearOne().getOptions().getLocationPath()).containsExactly("a", "1.2", longName, longName);
        assertThat(device.deliver("topic://a." + "x".repeat(256), SMALL)
                        .settlement
                        .outcome())
                .isEqualTo(Settlement.Outcome.UNDELIVERABLE);
    }

    @Test
    void aSilentObserverIsPingedAndKeptIfItAnswers() {
        device.observe("a");
        device.pass(Duration.ofSeconds(301));
        Message ping = device.hearOne();
        assertThat(ping.getRawCode()).isZero();

        device.reply(Type.RST, ping);
        device.pass(Duration.ofSeconds(299));
        assertThat(device.closed).isFalse();
        device.pass(Duration.ofSeconds(110));
        assertThat(device.closed).isTrue();
    }

    @Test
    void anObserverIsToldThatTheBrokerStops() {
        Request observe = device.observe("a");
        device.listener.ended(new Refusal(Refusal.Reason.SHUTTING_DOWN, "stopping"));

        Response last = (Response) device.hearOne();
        assertThat(last.getCode()).isEqualTo(ResponseCode.SERVICE_UNAVAILABLE);
        assertThat(last.getToken()).isEqualTo(observe.getToken());
    }

    @Test
    void noMessageIdComesAgainWithinItsLifetime() {
        MessageIds ids = new MessageIds();
        Set<Integer> taken = new HashSet<>();
        while (ids.waitMillis(1000) == 0) {
            assertThat(taken.add(ids.take(1000))).isTrue();
        }

        assertThat(taken).hasSize(65_536);
        assertThat(ids.waitMillis(Timing.EXCHANGE_LIFETIME_MILLIS + 999)).isEqualTo(1);
        assertThat(ids.waitMillis(Timing.EXCHANGE_LIFETIME_MILLIS + 1000)).isZero();
    }

    private Request block(int number) {
        Request request = device.request(GET, "$queue/q");
        request.getOptions().setBlock2(6, false, number);
        return request;
    }
}
