package io.dragoman.interop.bridge;

import static io.dragoman.interop.bridge.Application.MARKER;
import static io.dragoman.interop.bridge.Application.numbers;
import static io.dragoman.interop.bridge.Application.untilMarker;
import static io.dragoman.interop.bridge.Links.awaitQueue;
import static io.dragoman.interop.bridge.Links.bridge;
import static io.dragoman.interop.bridge.Links.eventually;
import static io.dragoman.interop.bridge.Links.forward;
import static io.dragoman.interop.bridge.Links.onDemand;
import static io.dragoman.interop.bridge.Links.status;
import static org.assertj.core.api.Assertions.assertThat;

import io.dragoman.interop.support.Broker;
import io.dragoman.interop.support.Cable;
import io.dragoman.interop.support.Cluster;
import jakarta.jms.JMSException;
import jakarta.jms.MessageConsumer;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** A bridge of a cluster's runs on one node, and moves when that dies. */
class ClusterBridgeTest {
    @Test
    void runsOnOneNodeAndGoesOnWithoutARepeatWhenThatIsKilled() throws JMSException {
        try (Broker far = Links.broker().withoutLeakDetection().start();
                Cable cable = new Cable(far.port());
                Cluster cluster = new Cluster("a", "b", "c")
                        .config(bridge("hq", "amqp", cable.port(), "")
                                + forward("out", "queue://out.>", "queue://out.>")
                                + onDemand("topic://>"))
                        .start();
                Application there = new Application(far)) {
            eventually(() -> assertThat(cluster.names().stream().map(name -> stateOf(cluster, name)))
                    .containsExactlyInAnyOrder("connected", "standby", "standby"));
            String runner = cluster.names().stream()
                    .filter(name -> stateOf(cluster, name).equals("connected"))
                    .findFirst()
                    .orElseThrow();
            String other = cluster.names().stream()
                    .filter(name -> !name.equals(runner))
                    .findFirst()
                    .orElseThrow();

            try (Application here = new Application(cluster.node(other))) {
                MessageConsumer news = here.consumer("topic://*.news");
                eventually(() -> assertThat(far.admin("/api/v1/sessions").findValuesAsText("subscriptions"))
                        .contains("1"));
                there.send("topic://hq.news", "wanted", MARKER);
                assertThat(untilMarker(news)).containsExactly("wanted");

                cable.loseFromFar();
                here.send("queue://out.a", numbers(0, 20), Map.of());
                awaitQueue(far, "out.a", "depth", 20);
            }
            cluster.node(runner).kill();
            cable.breakConnections();

            eventually(() -> assertThat(cluster.names().stream()
                            .filter(name -> !name.equals(runner))
                            .mapToInt(name ->
                                    status(cluster.node(name), "hq").get("sent").asInt())
                            .sum())
                    .isGreaterThanOrEqualTo(20));
            there.send("queue://out.a", MARKER);
            assertThat(untilMarker(there.consumer("queue://out.a"))).isEqualTo(numbers(0, 20));
        }
    }

    private static String stateOf(Cluster cluster, String node) {
        return status(cluster.node(node), "hq").get("state").asText();
    }
}
