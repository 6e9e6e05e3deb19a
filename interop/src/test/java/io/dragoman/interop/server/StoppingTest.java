package io.dragoman.interop.server;

import static org.assertj.core.api.Assertions.assertThat;

import io.dragoman.interop.support.Broker;
import io.dragoman.interop.support.RawSocket;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The ways in which a running broker ends. */
class StoppingTest {
    @Test
    void sigtermTellsTheClientsAndKeepsTheBacklog() {
        try (Broker broker = new Broker().start();
                RawSocket sender = Mqtt.connect(broker);
                RawSocket version5 = broker.socket().sendHex("100e 0004 4d515454 05 02 0000 00 0001 61")) {
            Mqtt.store(sender, "$queue/kept", "x");
            version5.read(version5.read(2)[1]);

            assertThat(broker.stop()).isEqualTo(143);
            byte[] lastWords = version5.awaitClose();
            assertThat(new byte[] {lastWords[0], lastWords[2]})
                    .as("a DISCONNECT that says the server is shutting down")
                    .containsExactly(0xE0, 0x8B);
            assertThat(broker.log()).doesNotContain("ERROR");
            assertThat(broker.start().admin("/api/v1/queues/kept").get("depth").asInt())
                    .isEqualTo(1);
        }
    }

    @Test
    void copiesOfPluginsDoNotPileUpAndAreNotTakenFromALiveBroker(@TempDir Path temporary) {
        String option = "-Djava.io.tmpdir=" + temporary;
        try (Broker live = new Broker().jvmOptions(option).start();
                Broker killed = new Broker().jvmOptions(option).start()) {
            killed.killAndRestart();
            assertThat(copies(temporary)).hasSize(2);
            killed.stop();
            assertThat(copies(temporary)).hasSize(1);
            live.stop();
            assertThat(copies(temporary)).isEmpty();
        }
    }

    @Test
    void aDiskErrorConfirmsNothingAndEndsTheProcess() {
        // No file may grow past 4 MB, so the write of a larger message fails as it would on a full disk.
        try (Broker broker = new Broker()
                        .config("[store]\nsegment_size = '1MB'")
                        .wrapper("bash", "-c", "ulimit -f 4096 && exec \"$@\"", "-")
                        .start();
                RawSocket sender = Mqtt.connect(broker)) {
            Mqtt.store(sender, "$queue/q", "small");
            sender.send(Mqtt.publish(2, "$queue/q", new byte[6 << 20]));
            assertThat(sender.awaitClose()).isEmpty();
            assertThat(broker.awaitExit()).isEqualTo(1);
            assertThat(broker.log().lines().filter(line -> line.contains("ERROR")))
                    .singleElement()
                    .asString()
                    .contains("Stopping: ", broker.data().toString());
            assertThat(broker.wrapper()
                            .start()
                            .admin("/api/v1/queues/q")
                            .get("depth")
                            .asInt())
                    .isEqualTo(1);
        }
    }

    private static String[] copies(Path temporary) {
        return temporary.toFile().list((parent, name) -> name.startsWith("dragoman-plugins-"));
    }
}
