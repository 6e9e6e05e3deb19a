package io.dragoman.interop.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.dragoman.interop.support.Broker;
import io.dragoman.interop.support.RawSocket;
import java.net.URLEncoder;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The admin port of a real broker, read with a real HTTP client. */
class AdminPortTest {
    @RegisterExtension
    static final Broker BROKER = new Broker();

    @Test
    void aServingBrokerIsHealthy() {
        assertThat(BROKER.admin("/healthz").get("status").asText()).isEqualTo("serving");
    }

    @Test
    void anAwkwardNameStaysAName() {
        String name = "<b onclick=\"x\">ü&\\%?";
        try (RawSocket client = Mqtt.connect(BROKER)) {
            Mqtt.store(client, "$queue/" + name, "x");
        }
        JsonNode queue =
                BROKER.admin("/api/v1/queues/" + URLEncoder.encode(name, UTF_8).replace("+", "%20"));
        assertThat(queue.get("name").asText()).isEqualTo(name);
        assertThat(queue.get("depth").asInt()).isEqualTo(1);
        assertThat(queue.get("enqueued").asInt()).isEqualTo(1);
    }

    @Test
    void pagesListEveryQueueOnceAndInOrder() {
        List<String> names = IntStream.range(10, 35).mapToObj(n -> "page" + n).toList();
        try (RawSocket client = Mqtt.connect(BROKER)) {
            names.forEach(name -> Mqtt.store(client, "$queue/" + name, "x"));
        }
        List<String> listed = new ArrayList<>();
        for (String cursor = ""; cursor != null; ) {
            JsonNode page = BROKER.admin("/api/v1/queues?limit=7&cursor=" + cursor);
            assertThat(page.get("items").size()).isBetween(1, 7);
            listed.addAll(page.findValuesAsText("name"));
            cursor = page.get("next").textValue();
        }
        assertThat(listed).containsSequence(names).doesNotHaveDuplicates();
    }

    @Test
    void aTopicShowsItsCountAndItsSubscription() {
        try (RawSocket subscriber = Mqtt.connect(BROKER);
                RawSocket sender = Mqtt.connect(BROKER)) {
            subscriber.sendHex("8208 0001 0003 612f23 01").read(5); // a/# at QoS 1
            Mqtt.store(sender, "a/b", "x");
            subscriber.readByte();

            JsonNode topic = BROKER.admin("/api/v1/topics/a.b");
            assertThat(topic.get("published").asInt()).isEqualTo(1);
            assertThat(topic.get("subscriptions")).hasSize(1);
            assertThat(topic.at("/subscriptions/0/in_flight").asInt()).isEqualTo(1);
            assertThat(BROKER.admin("/api/v1/topics").get("items")).contains(topic);
        }
    }

    @Test
    void anAbsentQueueIsAProblem() {
        HttpResponse<String> answer = BROKER.http("GET", "/api/v1/queues/absent");
        assertThat(answer.statusCode()).isEqualTo(404);
        assertThat(answer.headers().firstValue("content-type")).contains("application/problem+json");
    }
}
