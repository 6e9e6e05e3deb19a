package io.dragoman.interop.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import com.hivemq.client.mqtt.MqttGlobalPublishFilter;
import com.hivemq.client.mqtt.datatypes.MqttQos;
import com.hivemq.client.mqtt.mqtt5.Mqtt5BlockingClient;
import com.hivemq.client.mqtt.mqtt5.Mqtt5BlockingClient.Mqtt5Publishes;
import com.hivemq.client.mqtt.mqtt5.Mqtt5Client;
import com.hivemq.client.mqtt.mqtt5.datatypes.Mqtt5UserProperties;
import com.hivemq.client.mqtt.mqtt5.datatypes.Mqtt5UserProperty;
import io.dragoman.interop.support.Broker;
import java.util.List;
import org.apache.qpid.protonj2.client.Message;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class RoutesTest {
    @RegisterExtension
    static final Broker BROKER = new Broker().config("""
            [[route]]
            from = "topic://copy.>"
            to = "queue://copied"

            [[route]]
            from = "topic://move.this"
            to = "queue://moved"
            mode = "move"

            [[route]]
            from = "topic://fan"
            to = ["queue://fan.one", "queue://fan.two"]

            [[route]]
            from = "topic://site.{site}.{device}.>"
            to = "queue://devices.{device}.{site}"
            group = "{device}"
            properties = { site = "{site}" }
            content_type = "text/plain"

            [[route]]
            from = "topic://chain.first"
            to = "topic://chain.second"
            [[route]]
            from = "topic://chain.second"
            to = "queue://chain.third"
            [[route]]
            from = "queue://chain.third"
            to = "queue://chain.fourth"

            [[route]]
            from = "topic://diamond.top"
            to = ["topic://diamond.left", "topic://diamond.right"]
            [[route]]
            from = "topic://diamond.*"
            to = "queue://diamond.bottom"

            [[route]]
            from = "queue://readings"
            to = "queue://alarms"
            mode = "move"
            selector = "level >= 10"
            """);

    private Mqtt5BlockingClient device;
    private Application application;

    @BeforeEach
    void connect() throws Exception {
        device = Mqtt5Client.builder()
                .serverHost(Broker.HOST)
                .serverPort(BROKER.port())
                .buildBlocking();
        device.connect();
        application = new Application(BROKER);
    }

    @AfterEach
    void disconnect() {
        device.disconnect();
        application.close();
    }

    @Test
    void aCopyLeavesTheMessageForTheTopicsSubscribers() throws Exception {
        Mqtt5Publishes subscriber = subscribe("copy/#");

        publish("copy/a/b", "both");
        publish("copycat", "neither");

        assertThat(next(subscriber)).isEqualTo("both");
        assertThat(application.drainTexts("queue://copied")).containsExactly("both");
    }

    @Test
    void aMoveTakesItFromThem() throws Exception {
        Mqtt5Publishes subscriber = subscribe("move/#");

        publish("move/this", "taken");
        publish("move/other", "left");

        assertThat(next(subscriber)).isEqualTo("left");
        assertThat(application.drainTexts("queue://moved")).containsExactly("taken");
    }

    @Test
    void eachTargetGetsItsOwnCopy() throws Exception {
        publish("fan", "first");
        publish("fan", "second");

        assertThat(application.drainTexts("queue://fan.one")).containsExactly("first", "second");
        assertThat(application.drainTexts("queue://fan.two")).containsExactly("first", "second");
    }

    @Test
    void capturedSegmentsFillTheTargetTheGroupAndProperties() throws Exception {
        publish("site/oslo/pump/temp", "21.5", Mqtt5UserProperty.of("unit", "C"));
        publish("site/rome/pump/temp", "30.0");

        List<Message<Object>> oslo = application.drain("queue://devices.pump.oslo");

        assertThat(oslo).hasSize(1);
        assertThat(oslo.get(0).body()).isEqualTo("21.5");
        assertThat(oslo.get(0).groupId()).isEqualTo("pump");
        assertThat(oslo.get(0).property("site")).isEqualTo("oslo");
        assertThat(oslo.get(0).property("unit")).isEqualTo("C");
        assertThat(application.drainTexts("queue://devices.pump.rome")).containsExactly("30.0");
    }

    @Test
    void routesChainAndKeepTheFirstAddress() throws Exception {
        publish("chain/first", "far");

        List<Message<Object>> last = application.drain("queue://chain.fourth");

        assertThat(last).hasSize(1);
        assertThat(last.get(0).property("dragoman_source")).isEqualTo("topic://chain.first");
        assertThat(application.drainTexts("queue://chain.third")).containsExactly("far");
    }

    @Test
    void aDestinationGetsOneCopyHoweverManyRoutesLeadThere() throws Exception {
        publish("diamond/top", "once");

        assertThat(application.drainTexts("queue://diamond.bottom")).containsExactly("once");
    }

    @Test
    void aSelectorSplitsTheMessages() throws Exception {
        publish("$queue/readings", "nine", Mqtt5UserProperty.of("level", "9"));
        publish("$queue/readings", "ten", Mqtt5UserProperty.of("level", "10"));
        publish("$queue/readings", "unknown");

        assertThat(application.drainTexts("queue://alarms")).containsExactly("ten");
        assertThat(application.drainTexts("queue://readings")).containsExactly("nine", "unknown");
    }

    private void publish(String topic, String text, Mqtt5UserProperty... properties) {
        device.publishWith()
                .topic(topic)
                .qos(MqttQos.AT_LEAST_ONCE)
                .payload(text.getBytes(UTF_8))
                .userProperties(Mqtt5UserProperties.of(properties))
                .send();
    }

    private Mqtt5Publishes subscribe(String filter) {
        Mqtt5Publishes publishes = device.publishes(MqttGlobalPublishFilter.ALL);
        device.subscribeWith().topicFilter(filter).send();
        return publishes;
    }

    private static String next(Mqtt5Publishes subscriber) throws InterruptedException {
        return new String(subscriber.receive(30, SECONDS).orElseThrow().getPayloadAsBytes(), UTF_8);
    }
}
