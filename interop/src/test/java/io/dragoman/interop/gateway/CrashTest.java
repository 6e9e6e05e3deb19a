package io.dragoman.interop.gateway;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.dragoman.interop.support.Broker;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.qpid.protonj2.client.Delivery;
import org.apache.qpid.protonj2.client.Receiver;
import org.apache.qpid.protonj2.client.exceptions.ClientException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Kills the broker again and again on one store, while devices publish and an application settles. */
class CrashTest {
    private static final int CRASHES = 3;
    private static final int DEVICES = 8;
    private static final int MOST_FOR_A_DEVICE = 100_000;

    @RegisterExtension
    final Broker broker = new Broker()
            .config(Gateway.route() + "\n[store]\nsegment_size = \"1MB\"")
            .withoutLeakDetection();

    private final Set<String> confirmed = ConcurrentHashMap.newKeySet();
    private final Set<String> accepted = new HashSet<>();
    private final Set<String> acceptedAndSynced = new HashSet<>();

    @Test
    void whatWasConfirmedIsThereInOrderAndWhatWasSettledIsNot() throws Exception {
        for (int crash = 0; crash < CRASHES; crash++) {
            loadAndKill("crash" + crash);
            broker.start();
        }

        List<String> recovered;
        try (Application application = new Application(broker)) {
            recovered = application.drainTexts(Gateway.QUEUE);
        }

        Set<String> lost = new HashSet<>(confirmed);
        lost.removeAll(accepted);
        assertThat(lost).as("confirmed and not accepted").hasSizeGreaterThan(5000);
        lost.removeAll(new HashSet<>(recovered));
        assertThat(lost).as("lost").isEmpty();
        assertThat(recovered.stream().filter(acceptedAndSynced::contains))
                .as("back after its settlement was synced")
                .isEmpty();
        assertEachDeviceInOrder(recovered);
    }

    private void loadAndKill(String round) throws Exception {
        List<Device> devices = new ArrayList<>();
        List<Thread> publishers = new ArrayList<>();
        for (int i = 0; i < DEVICES; i++) {
            Device device = new Device(broker, round + "-" + i);
            devices.add(device);
            publishers.add(new Thread(() -> device.publishUntilCutOff(MOST_FOR_A_DEVICE, confirmed::add)));
        }
        publishers.forEach(Thread::start);
        try (Application application = new Application(broker)) {
            Receiver receiver = application.receiver(Gateway.QUEUE);
            Set<String> settled = acceptMost(receiver, 1000);
            // A send is confirmed after a sync, and that covers what the same connection settled before it.
            application.send("queue://synced", round);
            acceptedAndSynced.addAll(settled);

            int enough = confirmed.size() + 5000;
            await().until(() -> confirmed.size() >= enough);
            acceptMost(receiver, 200);
            assertThat(publishers).as("devices still publishing").allMatch(Thread::isAlive);
            broker.kill();
        }
        for (int i = 0; i < DEVICES; i++) {
            publishers.get(i).join();
            devices.get(i).close();
        }
    }

    /** Leaves every tenth unsettled, so that the store has holes to recover. */
    private Set<String> acceptMost(Receiver receiver, int count) throws ClientException {
        Set<String> settled = new HashSet<>();
        for (int i = 0; i < count; i++) {
            Delivery delivery = Application.next(receiver);
            String text = Application.text(delivery.message());
            assertThat(acceptedAndSynced.contains(text))
                    .as("%s is back after its settlement was synced", text)
                    .isFalse();
            if (i % 10 != 0) {
                delivery.accept();
                settled.add(text);
            }
        }
        accepted.addAll(settled);
        return settled;
    }

    private static void assertEachDeviceInOrder(List<String> texts) {
        Map<String, Integer> latest = new HashMap<>();
        for (String text : texts) {
            String[] deviceAndNumber = text.split(" ");
            int number = Integer.parseInt(deviceAndNumber[1]);
            assertThat(number).as(text).isGreaterThan(latest.getOrDefault(deviceAndNumber[0], -1));
            latest.put(deviceAndNumber[0], number);
        }
    }
}
