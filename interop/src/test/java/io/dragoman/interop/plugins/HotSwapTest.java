package io.dragoman.interop.plugins;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.dragoman.interop.matrix.Speaker;
import io.dragoman.interop.support.Broker;
import io.dragoman.interop.support.RawSocket;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The bundled protocols' jars come and go under a broker that is at work. */
class HotSwapTest {
    private static final Broker BROKER = new Broker().withoutLeakDetection().countingFloods();
    private static final ExecutorService CLIENTS = Executors.newCachedThreadPool();

    private static PluginFolder folder;

    @BeforeAll
    static void start() throws IOException {
        folder = PluginFolder.of(BROKER, List.of("amqp", "mqtt", "openwire", "stomp"));
        BROKER.start();
    }

    @AfterAll
    static void stop() {
        CLIENTS.shutdownNow();
        BROKER.close();
    }

    @Test
    void underLoadNothingConfirmedIsLostAndOtherProtocolsGetEachMessageOnceAndInOrder() throws Exception {
        AtomicBoolean swapping = new AtomicBoolean(true);
        Future<Integer> bystanders = CLIENTS.submit(() -> passNumbers(swapping));
        StompWorker worker = new StompWorker(BROKER.port());
        Future<?> working = CLIENTS.submit(worker::run);

        awaitProgress(worker);
        folder.replace(List.of("stomp"));
        awaitProgress(worker);
        folder.remove("stomp");
        folder.add("stomp");
        awaitProgress(worker);
        swapping.set(false);
        worker.finish();

        working.get(PluginFolder.PATIENCE.toSeconds(), TimeUnit.SECONDS);
        assertThat(worker.received.containsAll(worker.confirmed)).isTrue();
        assertThat(worker.errors)
                .anyMatch(error -> error.contains("is being replaced"))
                .anyMatch(error -> error.contains("is being removed"));
        assertThat(bystanders.get(PluginFolder.PATIENCE.toSeconds(), TimeUnit.SECONDS))
                .isPositive();
    }

    @Test
    void anMqttClientIsToldThatTheServerIsShuttingDownAndItsWillIsSent() throws Exception {
        Speaker watcher = speaker("AMQP");
        Callable<String> wills = watcher.subscribe("topic://w");
        try (RawSocket device = BROKER.socket()) {
            // CONNECT of MQTT 5 as "d", with the will "x" for the topic "w".
            device.sendHex("10 15 0004 4d515454 05 06 0000 00 0001 64 00 0001 77 0001 78");
            assertThat(device.readByte()).isEqualTo(0x20);
            device.read(device.readByte());
            Future<byte[]> lastWords = CLIENTS.submit(() -> {
                try (device) {
                    return device.awaitClose();
                }
            });
            folder.replace(List.of("mqtt"));
            assertThat(HexFormat.of().formatHex(lastWords.get())).matches("e0..8b.*");
        }
        assertThat(wills.call()).isEqualTo("x");
        watcher.close();
    }

    @Test
    void aJarThatIsOverwrittenByHalfOfItselfIsListedAndGoesOnServing() throws Exception {
        Speaker client = speaker("MQTT_5");
        byte[] whole = Files.readAllBytes(folder.jar("mqtt"));
        Files.write(folder.jar("mqtt"), Arrays.copyOf(whole, whole.length / 2));
        await().atMost(PluginFolder.PATIENCE)
                .until(() -> BROKER.admin("/api/v1/plugins").toString().contains("Still serving: mqtt"));
        assertThat(Broker.command("plugins", "--admin", Broker.HOST + ":" + BROKER.adminPort())
                        .succeeded())
                .containsPattern("mqtt .* started")
                .containsPattern("protocol-mqtt-.*\\.jar .* failed .* it is not a complete jar");
        assertThat(BROKER.http("GET", "/metrics").body()).contains("dragoman_plugins_failed 1.0");
        client.send("queue://kept", "still served", Map.of());
        client.close();
        folder.replace(List.of("mqtt"));
    }

    private static void awaitProgress(StompWorker worker) {
        int before = worker.received.size();
        await().atMost(PluginFolder.PATIENCE).until(() -> worker.received.size() > before + 100);
    }

    private static int passNumbers(AtomicBoolean going) throws Exception {
        Speaker sender = speaker("OPENWIRE");
        Speaker receiver = speaker("AMQP");
        Callable<String> inbox = receiver.subscribe("queue://numbers");
        int number = 0;
        do {
            sender.send("queue://numbers", Integer.toString(++number), Map.of());
            assertThat(inbox.call()).isEqualTo(Integer.toString(number));
        } while (going.get());
        sender.close();
        receiver.close();
        return number;
    }

    private static Speaker speaker(String kind) throws Exception {
        return new Speaker(new Speaker.Language(kind), BROKER.port());
    }
}
