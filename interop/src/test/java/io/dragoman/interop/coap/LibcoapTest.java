package io.dragoman.interop.coap;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.dragoman.interop.access.Users;
import io.dragoman.interop.support.Broker;
import io.dragoman.interop.support.OptionalPlugins;
import io.dragoman.interop.support.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Predicate;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** Drives libcoap's client. Each run of it has a new port, and so is a new peer. It prints an error's code on stderr. */
@Tag("system")
class LibcoapTest {
    private static final int VERIFYING = 3;
    private static final String LOGIN = "?user=dev7&password=" + Users.PASSWORD;

    @RegisterExtension
    static final Broker BROKER = OptionalPlugins.broker("""
            [[listener]]
            bind = "127.0.0.1:0"
            protocols = ["coap"]
            transport = "udp"
            verify_addresses = true
            [auth]
            allow_anonymous = true
            """
            + Users.user("dev7", "devices")
            + Users.user("root", "admin")
            + Users.rule("devices", "topic://own.{user}")
            + Users.rule("anonymous", "topic://open.>")
            + Users.rule("anonymous", "queue://open.>"));

    @TempDir
    Path folder;

    @Test
    void putRetainsAValueThatGetReadsAndDeleteClears() {
        assertThat(coap("-m", "put", "-e", "{\"on\":true}", "-t", "json", url("open/lamp")))
                .isEmpty();
        coap("-m", "post", "-e", "passing", url("open/lamp"));
        assertThat(coap("-A", "json", url("open/lamp"))).isEqualTo("{\"on\":true}");
        assertThat(coap("-A", "text", url("open/lamp"))).startsWith("4.06");

        coap("-m", "delete", url("open/lamp"));
        assertThat(coap(url("open/lamp"))).isEqualTo("4.04 topic://open.lamp has no retained value");
    }

    @Test
    void anObserverOfAWildcardGetsTheRetainedValueAndThenEachMessage() {
        coap("-m", "put", "-e", "retained", url("open/room/1"));
        try (Program observer = start("-s", "60", "-w", url("open/room/*"))) {
            observer.awaitOutput("retained");
            coap("-m", "post", "-e", "confirmable", url("open/room/2"));
            coap("-m", "post", "-N", "-e", "casual", url("open/room/3"));

            assertThat(observer.awaitOutput("casual").stdout().split("\\s+"))
                    .containsSubsequence("retained", "confirmable", "casual");
        }
    }

    @Test
    void aQueuesMessageStaysUntilItsNotificationIsAcknowledged() throws IOException {
        coap("-m", "post", "-e", "job", url("$queue/open/jobs"));
        // This one loses its second datagram, which is the acknowledgement, and leaves when it is terminated.
        try (Program unlucky = start("-s", "60", "-l", "2", url("$queue/open/jobs"))) {
            unlucky.awaitOutput("job").terminate();
        }
        awaitQueue("open.jobs", queue -> queue.get("consumers").asInt() == 0);
        assertThat(queue("open.jobs").get("depth").asInt()).isEqualTo(1);

        try (Program observer = start("-s", "60", url("$queue/open/jobs"))) {
            observer.awaitOutput("job");
            awaitQueue("open.jobs", queue -> queue.get("depth").asInt() == 0);
        }
    }

    @Test
    void largeBodiesGoBothWaysInBlocks() throws IOException {
        byte[] body = new byte[100_001];
        new Random(1).nextBytes(body);
        Path sent = Files.write(folder.resolve("sent"), body);
        assertThat(coap("-m", "put", "-f", sent, url(VERIFYING, "open/firmware")))
                .isEmpty();
        assertThat(coap("-m", "post", "-b", "256", "-f", sent, url("$queue/open/firmware")))
                .isEmpty();

        coap("-b", "512", "-o", folder.resolve("read"), url(VERIFYING, "open/firmware"));
        assertThat(folder.resolve("read")).hasBinaryContent(body);
        Path observed = folder.resolve("observed");
        try (Program observer = start("-s", "60", "-o", observed, url(VERIFYING, "$queue/open/firmware"))) {
            awaitQueue("open.firmware", queue -> queue.get("depth").asInt() == 0);
            observer.terminate();
        }
        assertThat(observed).hasBinaryContent(body);
    }

    @Test
    void aLoginInTheQueryIsCheckedAndTheRulesHold() {
        assertThat(coap("-m", "put", "-e", "21", url("own/dev7" + LOGIN))).isEmpty();
        assertThat(coap(url(VERIFYING, "own/dev7" + LOGIN))).isEqualTo("21");
        assertThat(coap(url("own/dev7"))).startsWith("4.03 an anonymous client may not receive");
        assertThat(coap("-m", "put", "-e", "x", url("own/dev8" + LOGIN))).startsWith("4.03");
        assertThat(coap(url("own/dev7?user=dev7&password=wrong"))).isEqualTo("4.01 the user name or password is wrong");
        assertThat(BROKER.log()).doesNotContain(Users.PASSWORD);
    }

    /** What it printed on either stream. */
    private static String coap(Object... arguments) {
        Program.Result result = start(arguments).awaitExit();
        return (result.succeeded() + result.stderr()).strip();
    }

    private static Program start(Object... arguments) {
        List<Object> command = new ArrayList<>(List.of("coap-client-notls", "-a", Broker.HOST));
        command.addAll(List.of(arguments));
        return Program.start(command.toArray());
    }

    private static String url(String path) {
        return url(OptionalPlugins.COAP, path);
    }

    private static String url(int listener, String path) {
        return "coap://" + Broker.HOST + ":" + BROKER.port(listener) + "/" + path;
    }

    private static JsonNode queue(String name) throws IOException {
        return new ObjectMapper()
                .readTree(BROKER.http(
                                "GET", "/api/v1/queues/" + name, "Authorization", Users.basic("root", Users.PASSWORD))
                        .body());
    }

    private static void awaitQueue(String name, Predicate<JsonNode> condition) {
        await().atMost(Duration.ofSeconds(30)).until(() -> queue(name), condition);
    }
}
