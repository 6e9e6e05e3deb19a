package io.dragoman.interop.access;

import static io.dragoman.interop.access.Users.PASSWORD;
import static io.dragoman.interop.access.Users.basic;
import static io.dragoman.interop.access.Users.rule;
import static io.dragoman.interop.access.Users.user;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.dragoman.interop.matrix.Speaker;
import io.dragoman.interop.matrix.Speaker.Language;
import io.dragoman.interop.support.Broker;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSProducer;
import jakarta.jms.JMSSecurityRuntimeException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeoutException;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.activemq.ActiveMQConnectionFactory;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Each way round the rules, tried with a real client of each protocol. */
class SideDoorsTest {
    private static final String LEASE = rule("device", "topic://leased");

    @RegisterExtension
    static final Broker BROKER = new Broker()
            .config(user("ann", "device")
                    + user("*", "device")
                    + user("ann.x", "device")
                    + user("root", "admin")
                    + rule("device", "topic://d.{user}.>")
                    + rule("device", "queue://Consumer.{user}.>")
                    + rule("device", "topic://VirtualTopic.open")
                    + rule("admin", "topic://>")
                    + rule("admin", "queue://>")
                    + rule("admin", "topic://$events.>")
                    + LEASE);

    private final List<Speaker> speakers = new ArrayList<>();

    record Send(String user, String address, Map<String, String> properties) {}

    static Stream<Language> languages() {
        return Language.all();
    }

    static Stream<Arguments> forbiddenSends() {
        List<Send> sends = List.of(
                new Send("ann", "topic://d.bob.x", Map.of()),
                new Send("*", "topic://d.bob.x", Map.of()),
                new Send("ann.x", "topic://d.ann.x", Map.of()),
                new Send("root", "topic://$events.expired", Map.of()),
                new Send("ann", "topic://d.ann.x", Map.of("JMSReplyTo", "topic://d.bob.x")),
                new Send("ann", "topic://d.ann.x", Map.of("dragoman_notify_failure", "topic://d.bob.x")));
        return Language.all()
                .flatMap(language -> sends.stream()
                        .filter(send -> send.properties.isEmpty() || language.hasProperties())
                        .map(send -> Arguments.of(language, send)));
    }

    static Stream<Arguments> forbiddenSources() {
        List<String> sources = List.of(
                "topic://d.bob.x",
                "topic://d.*.x",
                "topic://>",
                "topic://$events.>",
                "queue://DLQ",
                "queue://Consumer.ann.VirtualTopic.secret",
                "queue://Consumer.ann.VirtualTopic.>");
        return Language.all().flatMap(language -> sources.stream().map(source -> Arguments.of(language, source)));
    }

    @AfterEach
    void disconnect() throws Exception {
        for (Speaker speaker : speakers) {
            speaker.close();
        }
    }

    @ParameterizedTest
    @MethodSource("languages")
    void onlyTheRightPasswordGetsIn(Language language) throws Exception {
        refused(() -> new Speaker(language, BROKER.port()));
        refused(() -> new Speaker(language, BROKER.port(), "ann", "wrong-sesame"));
        Speaker ann = as(language, "ann");
        Callable<String> own = ann.subscribe("topic://d.ann.own");
        ann.send("topic://d.ann.own", "mine", Map.of());
        assertThat(own.call()).isEqualTo("mine");
        assertThat(BROKER.log())
                .contains("Failed login from 127.0.0.1 as \"ann\"")
                .doesNotContain("sesame");
    }

    @ParameterizedTest
    @MethodSource("forbiddenSends")
    void aSendIsRefusedAndReachesNobody(Language language, Send send) throws Exception {
        Speaker root = as(new Language("MQTT_5"), "root");
        Callable<String> watcher = root.subscribe("topic://d.*.x");
        Speaker sender = as(language, send.user);
        refused(() -> sender.send(send.address, "forged", send.properties));
        root.send("topic://d.marker.x", "marker", Map.of());
        assertThat(watcher.call()).isEqualTo("marker");
    }

    @ParameterizedTest
    @MethodSource("forbiddenSources")
    void aSubscriptionIsRefused(Language language, String source) throws Exception {
        Speaker spy = as(language, "ann");
        refused(() -> spy.subscribe(source));
    }

    @ParameterizedTest
    @MethodSource("languages")
    void theBrokersPropertiesCannotBeForgedEvenWithinOneProtocol(Language language) throws Exception {
        Speaker ann = as(language, "ann");
        Callable<Map<String, String>> inbox = ann.subscribeToProperties("topic://d.ann.forged");
        ann.send(
                "topic://d.ann.forged",
                "x",
                Map.of(
                        "dragoman_source",
                        "queue://a",
                        "dragoman_reason",
                        "b",
                        "dragoman_last_address",
                        "queue://b",
                        "own",
                        "c",
                        "JMSXGroupID",
                        "g"));
        Map<String, String> properties = inbox.call();
        assertThat(properties).doesNotContainKeys("dragoman_source", "dragoman_reason", "dragoman_last_address");
        assertThat(properties.get("own")).isEqualTo(language.hasProperties() ? "c" : null);
    }

    @Test
    void everyPartOfACompositeReplyAddressNeedsARight() {
        String url = "tcp://" + Broker.HOST + ":" + BROKER.port();
        try (JMSContext jms = new ActiveMQConnectionFactory("ann", PASSWORD, url).createContext()) {
            JMSProducer producer = jms.createProducer().setJMSReplyTo(jms.createTopic("d.ann.a,d.ann.b"));
            producer.send(jms.createTopic("d.ann.request"), "allowed");
            producer.setJMSReplyTo(jms.createTopic("d.ann.a,d.bob.b"));
            assertThatThrownBy(() -> producer.send(jms.createTopic("d.ann.request"), "forbidden"))
                    .isInstanceOf(JMSSecurityRuntimeException.class)
                    .hasMessageContaining("topic://d.bob.b");
        }
    }

    @Test
    void aReloadEndsTheSubscriptionsThatLostTheirRight() throws Exception {
        for (Language language : Language.all().toList()) {
            as(language, "ann").subscribe("topic://leased");
        }
        assertThat(leases()).isEqualTo(Language.all().count());
        Path file = BROKER.folder().resolve("dragoman.toml");
        Files.writeString(file, Files.readString(file).replace(LEASE, rule("admin", "topic://leased")));
        assertThat(BROKER.http("POST", "/api/v1/reload", "Authorization", basic("root", PASSWORD))
                        .statusCode())
                .isBetween(200, 204);
        assertThat(leases()).isZero();
    }

    @Test
    void theAdminPortWantsAnAdminOnItsOwnPage() {
        assertThat(BROKER.http("GET", "/healthz").statusCode()).isEqualTo(200);
        assertThat(BROKER.http("GET", "/metrics")
                        .headers()
                        .firstValue("WWW-Authenticate")
                        .orElseThrow())
                .startsWith("Basic");
        assertThat(Stream.of(basic("root", "wrong"), "Basic !", basic("ann", PASSWORD), basic("root", PASSWORD))
                        .map(login -> BROKER.http("GET", "/api/v1/queues", "Authorization", login)
                                .statusCode()))
                .containsExactly(401, 401, 403, 200);
        String own = "http://" + Broker.HOST + ":" + BROKER.adminPort();
        assertThat(Stream.of("https://strange.example", "null", "http://" + Broker.HOST + ":1", own)
                        .map(origin -> BROKER.http(
                                        "DELETE",
                                        "/api/v1/queues/absent",
                                        "Authorization",
                                        basic("root", PASSWORD),
                                        "Origin",
                                        origin)
                                .statusCode()))
                .containsExactly(403, 403, 403, 404);
    }

    private static long leases() {
        String topic = BROKER.http("GET", "/api/v1/topics/leased", "Authorization", basic("root", PASSWORD))
                .body();
        return Pattern.compile("\"durable\"").matcher(topic).results().count();
    }

    private Speaker as(Language language, String user) throws Exception {
        Speaker speaker = new Speaker(language, BROKER.port(), user, PASSWORD);
        speakers.add(speaker);
        return speaker;
    }

    /** Silence is no refusal. */
    private static void refused(ThrowingCallable attempt) {
        assertThatThrownBy(attempt).isNotInstanceOfAny(TimeoutException.class, AssertionError.class);
    }
}
