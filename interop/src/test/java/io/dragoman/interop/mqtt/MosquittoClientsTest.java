package io.dragoman.interop.mqtt;

import static io.dragoman.interop.mqtt.HiveClient.text;
import static org.assertj.core.api.Assertions.assertThat;

import io.dragoman.interop.support.Broker;
import io.dragoman.interop.support.Program;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("system")
class MosquittoClientsTest {
    @RegisterExtension
    static final Broker BROKER = new Broker();

    @ParameterizedTest
    @CsvSource({"31, 1", "31, 2", "311, 1", "311, 2", "5, 1", "5, 2"})
    void aKeptSessionGetsAStreamInOrder(String version, int qos) {
        String common = "-V %s -q %d -t stream/%1$s.%2$d".formatted(version, qos);
        String subscriber = common + " -c -i reader" + version + qos;
        String lines =
                IntStream.rangeClosed(1, 200).mapToObj(number -> number + "\n").collect(Collectors.joining());
        run("mosquitto_sub", subscriber + " -E");
        start("mosquitto_pub", common + " -l").input(lines).awaitExit().succeeded();
        assertThat(run("mosquitto_sub", subscriber + " -C 200")).isEqualTo(lines);
    }

    @ParameterizedTest
    @ValueSource(strings = {"31", "311", "5"})
    void aValueRetainedAtQos0IsReplayed(String version) {
        try (HiveClient watcher = new HiveClient(BROKER).subscribe("kept/" + version)) {
            run("mosquitto_pub", "-V %s -t kept/%1$s -r -m value".formatted(version));
            assertThat(text(watcher.next())).isEqualTo("value");
        }
        assertThat(run("mosquitto_sub", "-V " + version + " -t +/" + version + " -C 1 -F %t:%r:%p"))
                .isEqualTo("kept/" + version + ":1:value\n");
    }

    @Test
    void propertiesPassThroughAQueue() {
        run(
                "mosquitto_pub",
                "-V 5 -q 1 -t $queue/props -m {} -D publish content-type application/json"
                        + " -D publish user-property k 2 -D publish user-property k 1 -D publish response-topic r/1");
        assertThat(run("mosquitto_sub", "-V 5 -q 1 -t $queue/props -C 1 -F %t|%C|%P|%R|%p"))
                .isEqualTo("$queue/props|application/json|k:2 k:1|r/1|{}\n");
    }

    @Test
    void mosquittoRrGetsItsAnswer() {
        try (HiveClient service = new HiveClient(BROKER).subscribe("ask");
                Program requester = start("mosquitto_rr", "-t ask -e answer -m ping")) {
            service.publish(service.next().getResponseTopic().orElseThrow().toString(), "pong");
            assertThat(requester.awaitExit().succeeded()).isEqualTo("pong\n");
        }
    }

    private static String run(String program, String arguments) {
        return start(program, arguments).awaitExit().succeeded();
    }

    private static Program start(String program, String arguments) {
        String line = program + " -h " + Broker.HOST + " -p " + BROKER.port() + " " + arguments;
        return Program.start((Object[]) line.split(" "));
    }
}
