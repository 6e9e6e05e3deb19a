package io.dragoman.amqp;

import static io.dragoman.amqp.Conversation.attach;
import static io.dragoman.amqp.Conversation.begin;
import static io.dragoman.amqp.Conversation.credit;
import static io.dragoman.amqp.Conversation.frame;
import static io.dragoman.amqp.Conversation.transfer;
import static io.dragoman.amqp.Conversation.window;
import static io.dragoman.amqp.Encoded.uint;
import static org.assertj.core.api.Assertions.assertThat;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.AddressPattern;
import io.dragoman.api.message.Message;
import io.dragoman.testing.host.FakeDelivery;
import java.util.Map;
import org.apache.qpid.proton.amqp.transport.Attach;
import org.apache.qpid.proton.amqp.transport.Open;
import org.apache.qpid.proton.amqp.transport.Role;
import org.apache.qpid.proton.amqp.transport.Transfer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A peer that claims to be another Dragoman's bridge, and does not behave as one. */
class AcceptedBridgeTest {
    private final Conversation peer = new Conversation();
    private final Dialogue host = peer.host;

    @BeforeEach
    void attachBothLinks() {
        Open open = Conversation.open();
        open.setDesiredCapabilities(Symbols.BRIDGE);
        open.setProperties(Map.of(Symbols.BRIDGE_WINDOW, 1000L, Symbols.BRIDGE_EXPIRY, 60L));
        Attach receiving = attach(Role.RECEIVER);
        receiving.setName("bridge-in");
        Attach sending = attach(Role.SENDER);
        sending.setName("bridge-out");
        sending.setHandle(uint(1));
        host.input(Encoded.of(
                Conversation.AMQP_HEADER, frame(open), frame(begin(1000)), frame(receiving), frame(sending)));
        host.answerAll();
    }

    @Test
    void itsConnectionEndsWhenItsCreditRunsOut() {
        grant(1);
        Message message = Message.to(Address.queue("q")).build();

        host.deliver(new FakeDelivery(message, 1));
        assertThat(host.aborts).isEmpty();
        host.deliver(new FakeDelivery(message, 2));
        assertThat(host.aborts).singleElement().asString().contains("credit run out");
    }

    @Test
    void aDemandAwaitsNoAnswer() {
        grant(1);
        host.listener.demanded(AddressPattern.parse("queue://q"), 1);
        assertThat(peer.readOnly(Transfer.class).getSettled()).isTrue();
    }

    @Test
    void itMaySendNothingBeforeItsSessionIsOpen() {
        peer.send(firstFrame(), new byte[1]);
        assertThat(host.aborts).singleElement().asString().contains("without credit");
    }

    @Test
    void itsUnfinishedMessageCountsAsInput() {
        grant(1);
        peer.send(firstFrame(), new byte[20_000]).send(firstFrame(), new byte[20_000]);
        assertThat(host.mostHeldBytes).isGreaterThanOrEqualTo(40_000);
    }

    private void grant(int count) {
        peer.send(credit(window(0, 1000), 0, count));
        host.answerAll().flush();
    }

    private static Transfer firstFrame() {
        Transfer transfer = transfer(0);
        transfer.setHandle(uint(1));
        transfer.setMore(true);
        return transfer;
    }
}
