package io.dragoman.interop.gateway;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.dragoman.interop.support.Broker;
import io.dragoman.interop.support.Checkout;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.qpid.protonj2.client.exceptions.ClientException;
import org.eclipse.paho.client.mqttv3.MqttException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MissingPluginTest {
    @Test
    void aProtocolGoesWithItsJarAndItsMessagesStayDeliverable(@TempDir Path plugins) throws Exception {
        Path mqtt = Files.copy(Checkout.pluginJar("mqtt"), plugins.resolve("mqtt.jar"));
        try (Broker broker = Gateway.broker().plugins(plugins).start()) {
            try (Application refused = new Application(broker)) {
                assertThatThrownBy(() -> refused.send(Gateway.QUEUE, "refused")).isInstanceOf(ClientException.class);
            }
            try (Device device = new Device(broker, "7")) {
                device.publish("21.5");
            }

            broker.stop();
            Files.delete(mqtt);
            Files.copy(Checkout.pluginJar("amqp"), plugins.resolve("amqp.jar"));
            broker.start();

            assertThatThrownBy(() -> new Device(broker, "7")).isInstanceOf(MqttException.class);
            try (Application application = new Application(broker)) {
                assertThat(application.drainTexts(Gateway.QUEUE)).containsExactly("21.5");
            }
            assertThat(broker.log()).contains("protocols: mqtt\n", "protocols: amqp\n");
        }
    }
}
