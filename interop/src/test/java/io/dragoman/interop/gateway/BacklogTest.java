package io.dragoman.interop.gateway;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.dragoman.interop.support.Broker;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class BacklogTest {
    private static final int MILLION = 1_000_000;

    @RegisterExtension
    final Broker broker = Gateway.broker().heap("128m").withoutLeakDetection();

    @Test
    void aMillionMessagesWaitInAHeapOfHalfTheirSizeAndSurviveACrash() {
        try (Pipeline device = new Pipeline(broker)) {
            device.publish(MILLION);
        }
        assertThat(Gateway.depth(broker)).isEqualTo(MILLION);

        broker.killAndRestart();

        assertThat(Gateway.depth(broker)).isEqualTo(MILLION);
        try (Pipeline consumer = new Pipeline(broker)) {
            consumer.expect(MILLION);
            await().until(() -> Gateway.depth(broker) == 0);
        }
    }
}
