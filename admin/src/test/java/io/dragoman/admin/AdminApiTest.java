package io.dragoman.admin;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.dragoman.api.message.Address;
import io.netty.buffer.Unpooled;
import io.netty.channel.embedded.EmbeddedChannel;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** HTTP as it is on the wire. */
class AdminApiTest {
    private final TestBroker broker = new TestBroker();

    @AfterEach
    void stop() {
        broker.close();
    }

    @Test
    void aQueueShowsItsCounters() {
        broker.request("POST /api/v1/messages", "{'address':'queue://orders.eu'}");
        assertThat(get("/api/v1/queues/orders.eu"))
                .startsWith("HTTP/1.1 200 OK")
                .contains("content-type: application/json\r\n")
                .contains("{\"name\":\"orders.eu\",\"depth\":1,\"in_flight\":0,\"consumers\":0,\"enqueued\":1,");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            messages        | {}                                                     | address
            messages        | {'address':'q'}                                        | address
            messages        | {'address':'queue://q','priority':10}                  | priority
            messages        | {'address':'queue://q','persistent':'yes'}             | persistent
            messages        | {'address':'queue://q','encoding':'hex'}               | encoding
            messages        | {'address':'queue://q','encoding':'base64','body':'!'} | body
            messages        | {'address':'queue://q','properties':{'k':[1]}}         | properties.k
            messages        | {'adress':'queue://q'}                                 | adress
            queues/q/move   | {}                                                     | to
            queues/q/retry  | {'ids':['x']}                                          | ids
            queues/q/retry  | {'selector':'a ='}                                     | selector
            traces          | {'address':'topic://>.a'}                              | address
            traces          | {'seconds':0}                                          | seconds
            """)
    void aWrongFieldIsNamed(String path, String body, String field) {
        assertThat(broker.request("POST /api/v1/" + path, body))
                .startsWith("HTTP/1.1 400")
                .contains("\"field\":\"" + field + "\"");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"[]", "{", "{'ids':[", "{}{}", "{'a':1,'a':2}", "{'a':99999999999999999999}", "[[[[[[[[[[[[[]"})
    void aBodyThatIsNotOneObjectIsRefused(String body) {
        assertThat(broker.request("POST /api/v1/traces", body))
                .startsWith("HTTP/1.1 400")
                .contains("The body");
    }

    @Test
    void bodiesAreLimited() {
        assertThat(broker.request("POST /api/v1/messages", " ".repeat((1 << 20) + 1)))
                .startsWith("HTTP/1.1 413");
        assertThat(broker.request("POST /api/v1/messages", "{'address':'queue://q','body':'" + "x".repeat(1001) + "'}"))
                .contains("max_message_size");
    }

    @Test
    void aTextIsCutBetweenCharacters() {
        broker.request("POST /api/v1/messages", "{'address':'queue://q','body':'aüb'}");
        assertThat(get("/api/v1/queues/q/messages?max_body=2"))
                .contains("\"size\":4", "\"content\":\"a\",\"truncated\":true");
    }

    @Test
    void aRefusedReloadSaysWhy() {
        broker.mistakeInConfiguration = "c.toml:2: route.form: unknown key";
        assertThat(broker.request("POST /api/v1/reload", ""))
                .startsWith("HTTP/1.1 400")
                .contains("c.toml:2: route.form");
    }

    @Test
    void putCreatesOnceAndDeleteRemoves() {
        String rest = " /api/v1/queues/a HTTP/1.1\r\nHost: localhost\r\n\r\n";
        assertThat(exchange("PUT" + rest)).startsWith("HTTP/1.1 201").contains("\"name\":\"a\"");
        assertThat(exchange("PUT" + rest)).startsWith("HTTP/1.1 200");
        assertThat(exchange("DELETE" + rest)).startsWith("HTTP/1.1 200").endsWith("{\"deleted\":\"queue://a\"}\n");
        assertThat(exchange("GET" + rest)).startsWith("HTTP/1.1 404");
    }

    @Test
    void aListingIsFilteredInAnyCase() {
        create("orders", "Border", "invoices");
        assertThat(values("name", get("/api/v1/queues?filter=ORDER"))).containsExactly("Border", "orders");
    }

    @ParameterizedTest
    @CsvSource({"a%2Fb, a/b", "a+b, a+b", "a%20b, a b", "%C3%BC, ü", "ü, ü", "%2525, %25", "%3F%23, ?#"})
    void namesAreUrlEncoded(String written, String name) {
        create(name);
        assertThat(get("/api/v1/queues/" + written)).contains("\"name\":\"" + name + "\"");
    }

    @Test
    void aNameStaysTextInTheAnswer() {
        create("\"\\\n");
        assertThat(get("/api/v1/queues")).contains("\"name\":\"\\\"\\\\\\n\"");
    }

    @Test
    void pagesCoverEveryNameOnceAndTheLastHasNoNext() {
        create("a", "b&ü +", "c", "d");
        String first = get("/api/v1/queues?limit=2");
        assertThat(values("name", first)).containsExactly("a", "b&ü +");
        broker.await(broker.kernel.inspector().delete(Address.queue("b&ü +")));
        String second =
                get("/api/v1/queues?limit=2&cursor=" + values("next", first).get(0));
        assertThat(values("name", second)).containsExactly("c", "d");
        assertThat(second).endsWith("\"next\":null}\n");
    }

    @Test
    void aListingIsPagedUnasked() {
        Stream.iterate(0, n -> n + 1).limit(101).forEach(n -> create("q" + n));
        String page = get("/api/v1/queues");
        assertThat(values("name", page)).hasSize(100);
        assertThat(values("next", page)).hasSize(1);
    }

    @ParameterizedTest
    @CsvSource({
        "GET /api/v1/queues/absent, 404, There is no queue://absent.",
        "GET /api/v1/topics/sensors/7, 404, A name is dotted",
        "GET /absent, 404, openapi.json",
        "GET /api/v1/queues?limit=0, 400, limit must be a number from 1 to 1000",
        "GET /api/v1/queues?limit=1001, 400, limit must be",
        "GET /api/v1/queues?limit=many, 400, limit must be",
        "GET /api/v1/queues?cursor=!, 400, cursor must be",
        "GET /api/v1/queues?page=2, 400, page is no parameter",
        "GET /api/v1/queues/100%, 400, percent-encoded",
        "GET /api/v1/queues/%FF, 400, percent-encoded",
        "DELETE /api/v1/queues, 405, only GET",
        "POST /api/v1/queues/a, 405, PUT",
        "DELETE /api/v1/queues/a/messages, 404, no queue://a",
        "GET /api/v1/queues/a/messages, 404, no queue://a",
        "DELETE /api/v1/queues/a, 404, no queue://a",
        "PUT /api/v1/queues/$temp.a, 409, temporary",
        "two words more, 400, not valid HTTP"
    })
    void aRefusalIsAProblemDocument(String request, int status, String detail) {
        assertThat(exchange(request + " HTTP/1.1\r\nHost: localhost\r\n\r\n"))
                .startsWith("HTTP/1.1 " + status)
                .contains("content-type: application/problem+json", "\"status\":" + status, detail);
    }

    @Test
    void aNameThatCannotExistNeverReachesTheKernel() {
        assertThat(get("/api/v1/queues/" + "a.".repeat(300)))
                .startsWith("HTTP/1.1 400")
                .contains("256 segments");
    }

    @Test
    void headGetsNoBody() {
        assertThat(exchange("HEAD /healthz HTTP/1.0\r\n\r\n"))
                .startsWith("HTTP/1.1 200")
                .endsWith("\r\n\r\n");
    }

    @ParameterizedTest
    @ValueSource(strings = {"localhost", "LOCALHOST:8161", "127.0.0.1:9", "[::1]:8161", "[::1]"})
    void loopbackNamesAreAccepted(String host) {
        assertThat(exchange("GET /healthz HTTP/1.1\r\nHost: " + host + "\r\n\r\n"))
                .startsWith("HTTP/1.1 200");
    }

    @ParameterizedTest
    @ValueSource(strings = {"page.example:8161", "127.0.0.1.example", "localhost.example", "192.0.2.1"})
    void otherNamesAreRefusedWithoutALogin(String host) {
        String request = "GET /api/v1/queues HTTP/1.1\r\nHost: " + host + "\r\n\r\n";
        assertThat(exchange(request)).startsWith("HTTP/1.1 403");
        broker.bindTo("0.0.0.0");
        assertThat(exchange(request)).startsWith(host.equals("192.0.2.1") ? "HTTP/1.1 200" : "HTTP/1.1 403");
    }

    @Test
    void healthFollowsTheBroker() {
        assertThat(get("/healthz")).startsWith("HTTP/1.1 200").endsWith("{\"status\":\"serving\"}\n");
        broker.serving = false;
        assertThat(get("/healthz")).startsWith("HTTP/1.1 503");
    }

    @Test
    void aStuckKernelIsUnhealthy() {
        EmbeddedChannel connection = connect();
        connection.writeInbound(Unpooled.copiedBuffer("GET /healthz HTTP/1.0\r\n\r\n", UTF_8));
        pass(connection, Backstage.KERNEL_LIMIT_SECONDS - 1);
        assertThat(TestBroker.received(connection)).isEmpty();
        pass(connection, 1);
        assertThat(TestBroker.received(connection)).startsWith("HTTP/1.1 503");
    }

    @Test
    void connectionsAreLimitedInNumberAndInTime() {
        List<EmbeddedChannel> silent =
                Stream.generate(this::connect).limit(AdminApi.MAX_CONNECTIONS).toList();
        assertThat(silent).allMatch(EmbeddedChannel::isOpen);
        assertThat(connect().isOpen()).isFalse();
        pass(silent.get(0), Exchange.TIME_LIMIT_SECONDS);
        assertThat(silent.get(0).isOpen()).isFalse();
        assertThat(get("/healthz")).startsWith("HTTP/1.1 200");
    }

    @Test
    void unfinishedRequestsTogetherHoldLittleAndSmallOnesGoOn() {
        String most = "POST /api/v1/messages HTTP/1.1\r\nContent-Length: 1000001\r\n\r\n" + " ".repeat(1_000_000);
        List<EmbeddedChannel> large = Stream.generate(this::connect).limit(20).toList();
        large.forEach(channel -> channel.writeInbound(Unpooled.copiedBuffer(most, StandardCharsets.US_ASCII)));

        assertThat(large).filteredOn(EmbeddedChannel::isOpen).hasSize(InputMeter.MAX_TOTAL_BYTES / most.length());
        assertThat(get("/healthz")).startsWith("HTTP/1.1 200");
        large.forEach(EmbeddedChannel::finishAndReleaseAll);
        assertThat(broker.request("POST /api/v1/messages", "{'address':'queue://q'}" + " ".repeat(1_000_000)))
                .startsWith("HTTP/1.1 2");
    }

    private void create(String... queues) {
        Stream.of(queues).forEach(name -> broker.await(broker.kernel.inspector().create(Address.queue(name))));
    }

    private EmbeddedChannel connect() {
        return broker.open();
    }

    private String get(String target) {
        return exchange("GET " + target + " HTTP/1.1\r\nHost: 127.0.0.1:8161\r\n\r\n");
    }

    private String exchange(String request) {
        return broker.exchange(request);
    }

    private static void pass(EmbeddedChannel connection, int seconds) {
        connection.advanceTimeBy(seconds, TimeUnit.SECONDS);
        connection.runPendingTasks();
    }

    private static List<String> values(String field, String json) {
        List<String> values = new ArrayList<>();
        Pattern.compile('"' + field + "\":\"([^\"]*)\"").matcher(json).results().forEach(m -> values.add(m.group(1)));
        return values;
    }
}
