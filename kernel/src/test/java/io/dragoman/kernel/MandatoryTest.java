package io.dragoman.kernel;

import static io.dragoman.kernel.TestKernel.message;
import static org.assertj.core.api.Assertions.assertThat;

import io.dragoman.api.message.Message;
import io.dragoman.api.message.Property;
import io.dragoman.api.session.Refusal;
import java.util.List;
import org.junit.jupiter.api.Test;

class MandatoryTest {
    private final TestKernel kernel = new TestKernel().start();
    private final TestClient sender = kernel.connect();

    @Test
    void aTopicRefusesItUnlessASubscriptionWouldTakeIt() {
        assertThat(sendMandatory("topic://t", "unheard").reason()).isEqualTo(Refusal.Reason.NOT_FOUND);
        kernel.connect().consume(TestClient.options("topic://t").withSelector("never = 1"), 10);
        assertThat(sendMandatory("topic://t", "unselected").reason()).isEqualTo(Refusal.Reason.NOT_FOUND);

        Inbox inbox = kernel.connect().consume("topic://>");
        assertThat(sendMandatory("topic://t", "heard").refusal).isNull();
        assertThat(inbox.texts()).containsExactly("heard");
    }

    @Test
    void aQueueTakesItWithoutAConsumerAndThroughARoute() {
        kernel.reconfigure(List.of(Routings.copying("topic://t", "queue://q")));

        assertThat(sendMandatory("queue://q", "direct").refusal).isNull();
        assertThat(sendMandatory("topic://t", "routed").refusal).isNull();
        assertThat(kernel.drain("queue://q")).containsExactly("direct", "routed");
    }

    @Test
    void theRepeatOfOneThatWasTakenIsConfirmed() {
        Message.Builder once =
                message("queue://q", "x").mandatory(true).properties(List.of(Property.untyped(Property.DEDUP_ID, "1")));

        assertThat(sender.send(once).refusal).isNull();
        assertThat(sender.send(once).refusal).isNull();
        assertThat(kernel.drain("queue://q")).containsExactly("x");
    }

    private TestClient.Result sendMandatory(String address, String text) {
        return sender.send(message(address, text).mandatory(true));
    }
}
