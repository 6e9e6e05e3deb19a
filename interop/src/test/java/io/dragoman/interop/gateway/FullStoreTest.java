package io.dragoman.interop.gateway;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.dragoman.interop.support.Broker;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class FullStoreTest {
    private static final int MESSAGES = 40_000;

    @RegisterExtension
    final Broker broker = new Broker()
            .config("[store]\nmax_size = \"4MB\"\narchive = \"archive\"\n" + Gateway.route())
            .withoutLeakDetection();

    @Test
    void aDeviceWaitsAtMaxSizeUntilAConsumerMakesRoomAndTheArchiveGetsWhatIsFreed() {
        try (Pipeline device = new Pipeline(broker);
                Pipeline consumer = new Pipeline(broker)) {
            CompletableFuture<Void> published = CompletableFuture.runAsync(() -> device.publish(MESSAGES));
            await().until(() ->
                    broker.admin("/api/v1/store").required("state").asText().equals("full"));
            assertThat(Gateway.depth(broker)).isLessThan((4 << 20) / Pipeline.BODY_BYTES);
            assertThat(published).isNotDone();

            consumer.expect(MESSAGES);
            published.join();
        }

        assertThat(broker.log()).contains("has reached [store] max_size");
        assertThat(broker.folder().resolve("archive/journal/0000000001.journal"))
                .isNotEmptyFile();
        assertThat(broker.data().resolve("journal/0000000001.journal")).doesNotExist();
    }
}
