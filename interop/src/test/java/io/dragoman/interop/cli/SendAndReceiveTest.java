package io.dragoman.interop.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.dragoman.interop.matrix.Speaker;
import io.dragoman.interop.support.Broker;
import io.dragoman.interop.support.Program;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class SendAndReceiveTest {
    private static final ObjectMapper JSON = new ObjectMapper();

    @RegisterExtension
    static final Broker BROKER = new Broker().withoutLeakDetection().config("""
            [[policy]]
            match = "queue://full.*"
            max_messages = 3
            [[policy]]
            match = "queue://full.rejecting"
            when_full = "reject"
            """);

    @Test
    void aBodyFromStdinReachesAnotherProtocol() throws Exception {
        Speaker amqp = new Speaker(new Speaker.Language("AMQP"), BROKER.port());
        Callable<String> inbox = amqp.subscribe("topic://piped");

        start("send", "topic://piped").input("Grüße\n\0after").awaitExit().succeeded();

        assertThat(inbox.call()).isEqualTo("Grüße\n\0after");
        amqp.close();
    }

    @Test
    void whatIsReceivedStaysTextAndNoMoreIsTakenThanAsked() throws Exception {
        String hostile = "\u001b[2J\u009b1m\nsecond line \u202e温度";
        Speaker amqp = new Speaker(new Speaker.Language("AMQP"), BROKER.port());
        for (int i = 0; i < 3; i++) {
            amqp.send("queue://hostile", hostile, Map.of("a:b", "c\\n\n"));
        }
        amqp.close();

        assertThat(run("receive", "queue://hostile", "--count", 1).succeeded())
                .isEqualTo("\\u001b[2J\\u009b1m\\nsecond line \\u202e温度\n");
        String line = run("receive", "queue://hostile", "--count", 1, "--json").succeeded();
        assertThat(line).doesNotContain("\u001b", "\u009b", "\u202e").hasLineCount(1);
        assertThat(JSON.readTree(line).get("body").asText()).isEqualTo(hostile);
        assertThat(JSON.readTree(line).at("/headers/a:b").asText()).isEqualTo("c\\n\n");
        assertThat(depth("hostile")).isEqualTo(1);
    }

    @Test
    void severalClientsCarryALoadWholeAndMeasureIt() throws Exception {
        Program receiver = start("receive", "queue://load", "--count", 5000, "--size", "1KB", "--clients", 2, "--json");
        JsonNode sent = JSON.readTree(
                run("send", "queue://load", "--count", 5003, "--size", "1KB", "--clients", 3, "--window", 50, "--json")
                        .succeeded());
        JsonNode received = JSON.readTree(receiver.awaitExit().succeeded());

        assertThat(sent.get("messages").asInt()).isEqualTo(5003);
        assertThat(received.get("bytes").asInt()).isEqualTo(5000 * 1024);
        for (JsonNode figures : List.of(sent, received)) {
            assertThat(figures.get("messages_per_second").asDouble()).isPositive();
            assertThat(figures.get("latency_p50_ms").asDouble())
                    .isPositive()
                    .isLessThanOrEqualTo(figures.get("latency_max_ms").asDouble());
        }
        assertThat(depth("load")).isEqualTo(3);

        Program.Result otherSize = run("receive", "queue://load", "--size", 10);
        assertThat(otherSize.exitCode()).isEqualTo(1);
        assertThat(otherSize.stderr()).contains("a body has 1024 bytes");
        assertThat(depth("load")).isEqualTo(3);
    }

    @Test
    void aRateIsNeverExceededAndSilenceEndsAShortRun() throws Exception {
        JsonNode sent =
                JSON.readTree(run("send", "queue://paced", "x", "--count", 21, "--rate", 100, "--clients", 2, "--json")
                        .succeeded());
        assertThat(sent.get("seconds").asDouble()).isGreaterThanOrEqualTo(0.19);

        Program.Result none = run("receive", "topic://silent", "--count", 1, "--timeout", "100ms");
        assertThat(none.exitCode()).isEqualTo(1);
        assertThat(none.stderr()).contains("0 of 1 messages came");
    }

    @Test
    void aFullQueueFailsTheSendWithItsReason() {
        Program.Result rejected = run("send", "queue://full.rejecting", "x", "--count", 5, "--window", 1);
        assertThat(rejected.exitCode()).isEqualTo(1);
        assertThat(rejected.stderr()).contains("refused", "full").hasLineCount(1);
        assertThat(rejected.stdout()).containsPattern("messages +3\n");

        Program.Result blocked = run("send", "queue://full.blocking", "x", "--count", 5, "--timeout", "300ms");
        assertThat(blocked.exitCode()).isEqualTo(1);
        assertThat(blocked.stderr()).contains("no confirmation");
    }

    @Test
    void aPortThatIsNoListenerIsNamed() {
        String address = Broker.HOST + ":" + BROKER.adminPort();
        Program.Result result = Broker.command("send", "queue://a", "x", "--broker", address);
        assertThat(result.exitCode()).isEqualTo(4);
        assertThat(result.stderr())
                .contains("cannot reach the broker at " + address)
                .hasLineCount(1);
    }

    private static int depth(String queue) {
        return BROKER.admin("/api/v1/queues/" + queue).get("depth").asInt();
    }

    private static Program.Result run(Object... arguments) {
        return start(arguments).input("").awaitExit();
    }

    private static Program start(Object... arguments) {
        return Broker.startCommand(
                Stream.concat(Stream.of(arguments), Stream.of("--broker", Broker.HOST + ":" + BROKER.port()))
                        .toArray());
    }
}
