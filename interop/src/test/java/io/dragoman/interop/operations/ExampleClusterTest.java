package io.dragoman.interop.operations;

import static org.assertj.core.api.Assertions.assertThat;

import io.dragoman.interop.support.Broker;
import io.dragoman.interop.support.Checkout;
import io.dragoman.interop.support.PortReservation;
import io.dragoman.interop.support.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The scripts in {@code examples/cluster}, which need OpenSSL. */
@Tag("system")
class ExampleClusterTest {
    @Test
    void threeNodesServeOverTlsAndStopTogether(@TempDir Path parent) throws IOException {
        Path folder = parent.resolve("a folder");
        PortReservation reservation = new PortReservation();
        List<String> ports = IntStream.range(0, 9)
                .mapToObj(unused -> String.valueOf(reservation.holdAny()))
                .toList();
        Map<String, String> environment = Map.of(
                "DRAGOMAN_SKIP_BUILD", "1",
                "JAVA_HOME", System.getProperty("java.home"),
                "JAVA_OPTS", "-Xmx256m -XX:TieredStopAtLevel=1",
                "CLIENT_PORTS", String.join(" ", ports.subList(0, 3)),
                "ADMIN_PORTS", String.join(" ", ports.subList(3, 6)),
                "CLUSTER_PORTS", String.join(" ", ports.subList(6, 9)));
        try (Program script = Program.start(environment, Checkout.file("examples/cluster/run"), folder)) {
            script.awaitOutput("The cluster serves");
            List<ProcessHandle> nodes =
                    ProcessHandle.of(script.pid()).orElseThrow().children().toList();

            Broker.command("send", "topic://sensors.7", "21.5", "--broker", Broker.HOST + ":" + ports.get(0))
                    .succeeded();
            assertThat(Broker.command(
                                    "receive",
                                    "queue://telemetry",
                                    "--count",
                                    1,
                                    "--raw",
                                    "--broker",
                                    Broker.HOST + ":" + ports.get(2))
                            .succeeded())
                    .isEqualTo("21.5");

            script.terminate();
            assertThat(nodes).hasSize(3).noneMatch(ProcessHandle::isAlive);
            assertThat(Files.readString(folder.resolve("a.log"))).doesNotContain("ERROR", "\tat ");
            assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(folder.resolve("keys/ca.key"))))
                    .isEqualTo("rw-------");
        } finally {
            reservation.release();
        }
    }
}
