package io.dragoman.interop.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import io.dragoman.interop.support.Broker;
import io.dragoman.interop.support.Checkout;
import io.dragoman.interop.support.Program;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** The steps of {@code examples/README.md}. */
@Tag("system")
class ExampleTest {
    @RegisterExtension
    final Broker broker = Gateway.broker();

    @Test
    void whatMosquittoPublishesReachesTheCppReceiverAcrossACrash(@TempDir Path folder) {
        Path receiver = Program.compileCpp(Checkout.file("examples/receive.cpp"), folder);
        publish("sensors/7/temp", "21.5");
        publish("elsewhere/7/temp", "not routed");
        publish("sensors/8/temp", "19.0");
        publish("sensors/7/door", "open");

        broker.killAndRestart();

        assertThat(receive(receiver, 2)).isEqualTo("topic://sensors.7.temp 21.5\ntopic://sensors.8.temp 19.0\n");
        // The PUBACK waits for a sync, which covers the settlements before it too.
        publish("sensors/9/temp", "18.5");

        broker.killAndRestart();

        assertThat(receive(receiver, 2)).isEqualTo("topic://sensors.7.door open\ntopic://sensors.9.temp 18.5\n");
    }

    private void publish(String topic, String text) {
        Program.run("mosquitto_pub", "-h", Broker.HOST, "-p", broker.port(), "-q", 1, "-t", topic, "-m", text)
                .succeeded();
    }

    private String receive(Path receiver, int count) {
        return Program.run(receiver, Broker.HOST + ":" + broker.port(), Gateway.QUEUE, count)
                .succeeded();
    }
}
