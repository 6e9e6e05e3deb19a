package io.dragoman.interop.store;

import static org.assertj.core.api.Assertions.assertThat;

import io.dragoman.interop.support.Broker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StandbyTest {
    private static final int ENDED_BY_SIGTERM = 143;

    @TempDir
    Path shared;

    @Test
    void aFailoverClientCarriesOnWithNothingLost() throws Exception {
        try (Broker active = onSharedFolder();
                Broker standby = onSharedFolder()) {
            FailoverCheck.run(active, standby);
        }
    }

    @Test
    void aStandbyStopsQuietlyAndABrokerThatLostItsLockStopsForItsSuccessor() throws IOException {
        try (Broker active = onSharedFolder().start();
                Broker standby = onSharedFolder();
                Stomp client = new Stomp(active.port())) {
            client.send("orders", "kept");
            standby.launch().awaitLog("Dragoman standby");
            assertThat(standby.stop()).isEqualTo(ENDED_BY_SIGTERM);
            assertThat(standby.log().lines()).singleElement().asString().startsWith("Dragoman standby");

            Files.delete(shared.resolve("lock"));
            standby.start();
            assertThat(active.awaitExit()).isOne();
            assertThat(active.log()).contains("lost its lock");
            try (Stomp next = new Stomp(standby.port())) {
                assertThat(next.drain("orders")).containsExactly("kept");
            }
        }
    }

    private Broker onSharedFolder() throws IOException {
        Broker broker = Setups.quick("");
        Files.createSymbolicLink(broker.data(), shared);
        return broker;
    }
}
