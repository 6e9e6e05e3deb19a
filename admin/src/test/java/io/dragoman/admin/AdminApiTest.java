package io.dragoman.admin;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import io.dragoman.api.message.Address;
import io.dragoman.api.session.Refusal;
import io.dragoman.kernel.Inspector;
import io.dragoman.kernel.StoreStatus;
import io.dragoman.kernel.limit.Refused;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.embedded.EmbeddedChannel;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** HTTP as it is on the wire, against a kernel whose answers and clock the test owns. */
class AdminApiTest implements Inspector {
    private final TreeSet<String> queueNames = new TreeSet<>();
    private boolean serving = true;
    private boolean kernelAnswers = true;
    private AdminApi api = apiOn("127.0.0.1");

    @Test
    void aQueueShowsEveryCounter() {
        queueNames.add("orders.eu");
        assertThat(get("/api/v1/queues/orders.eu"))
                .startsWith("HTTP/1.1 200 OK")
                .contains("content-type: application/json\r\n")
                .endsWith("{\"name\":\"orders.eu\",\"depth\":1,\"in_flight\":2,\"consumers\":3,\"enqueued\":4,"
                        + "\"acknowledged\":5,\"expired\":6,\"discarded\":7}\n");
    }

    @Test
    void putCreatesOnceAndDeleteRemoves() {
        String rest = " /api/v1/queues/a HTTP/1.1\r\nHost: localhost\r\n\r\n";
        assertThat(exchange("PUT" + rest)).startsWith("HTTP/1.1 201").contains("\"name\":\"a\"");
        assertThat(exchange("PUT" + rest)).startsWith("HTTP/1.1 200");
        assertThat(exchange("DELETE" + rest)).startsWith("HTTP/1.1 200").endsWith("{\"deleted\":\"queue://a\"}\n");
        assertThat(queueNames).isEmpty();
    }

    @Test
    void aTopicShowsItsSubscriptions() {
        String topic = "{\"name\":\"t\",\"published\":1,\"held\":6,\"subscriptions\":[{\"name\":\"s\",\"durable\":true,"
                + "\"consumers\":2,\"in_flight\":3,\"matched\":4,\"discarded\":5,\"slow\":true}]}";
        assertThat(get("/api/v1/topics/t")).endsWith(topic + "\n");
        assertThat(get("/api/v1/topics/")).endsWith("{\"items\":[" + topic + "],\"next\":null}\n");
    }

    @ParameterizedTest
    @CsvSource({"a%2Fb, a/b", "a+b, a+b", "a%20b, a b", "%C3%BC, ü", "ü, ü", "%2525, %25", "%3F%23, ?#"})
    void namesAreUrlEncoded(String written, String name) {
        queueNames.add(name);
        assertThat(get("/api/v1/queues/" + written)).contains("\"name\":\"" + name + "\"");
    }

    @Test
    void aNameStaysTextInTheAnswer() {
        queueNames.add("\"\\\n");
        assertThat(get("/api/v1/queues")).contains("\"name\":\"\\\"\\\\\\n\"");
    }

    @Test
    void pagesCoverEveryNameOnceAndTheLastHasNoNext() {
        queueNames.addAll(List.of("a", "b&ü +", "c", "d"));
        String first = get("/api/v1/queues?limit=2");
        assertThat(values("name", first)).containsExactly("a", "b&ü +");
        queueNames.remove("b&ü +");
        String second =
                get("/api/v1/queues?limit=2&cursor=" + values("next", first).get(0));
        assertThat(values("name", second)).containsExactly("c", "d");
        assertThat(second).endsWith("\"next\":null}\n");
    }

    @Test
    void aListingIsPagedUnasked() {
        Stream.iterate(0, n -> n + 1).limit(101).forEach(n -> queueNames.add("q" + n));
        String page = get("/api/v1/queues");
        assertThat(values("name", page)).hasSize(100);
        assertThat(values("next", page)).hasSize(1);
    }

    @ParameterizedTest
    @CsvSource({
        "GET /api/v1/queues/absent, 404, There is no queue://absent.",
        "GET /api/v1/topics/sensors/7, 404, A name is dotted",
        "GET /, 404, Try /healthz",
        "GET /api/v1/queues?limit=0, 400, limit must be a number from 1 to 1000",
        "GET /api/v1/queues?limit=1001, 400, limit must be",
        "GET /api/v1/queues?limit=many, 400, limit must be",
        "GET /api/v1/queues?cursor=!, 400, cursor must be",
        "GET /api/v1/queues?page=2, 400, only limit and cursor",
        "GET /api/v1/queues/100%, 400, percent-encoded",
        "GET /api/v1/queues/%FF, 400, percent-encoded",
        "DELETE /api/v1/queues, 405, only GET",
        "POST /api/v1/queues/a, 405, PUT",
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
    void otherNamesAreRefusedOnLoopbackAlone(String host) {
        String request = "GET /api/v1/queues HTTP/1.1\r\nHost: " + host + "\r\n\r\n";
        assertThat(exchange(request)).startsWith("HTTP/1.1 403");
        api = apiOn("0.0.0.0");
        assertThat(exchange(request)).startsWith("HTTP/1.1 200");
    }

    @Test
    void healthFollowsTheBroker() {
        assertThat(get("/healthz")).startsWith("HTTP/1.1 200").endsWith("{\"status\":\"serving\"}\n");
        serving = false;
        assertThat(get("/healthz")).startsWith("HTTP/1.1 503");
    }

    @Test
    void aStuckKernelIsUnhealthy() {
        kernelAnswers = false;
        EmbeddedChannel connection = connect();
        connection.writeInbound(Unpooled.copiedBuffer("GET /healthz HTTP/1.0\r\n\r\n", UTF_8));
        pass(connection, Resources.KERNEL_LIMIT_SECONDS - 1);
        assertThat(received(connection)).isEmpty();
        pass(connection, 1);
        assertThat(received(connection)).startsWith("HTTP/1.1 503");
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

    @Override
    public CompletableFuture<Long> purge(String queue) {
        throw new UnsupportedOperationException();
    }

    @Override
    public CompletableFuture<StoreStatus> store(int maxHoldings) {
        throw new UnsupportedOperationException();
    }

    @Override
    public String outage() {
        return null;
    }

    @Override
    public CompletableFuture<List<QueueStatus>> queues(String after, int limit) {
        return completedFuture((after == null ? queueNames : queueNames.tailSet(after, false))
                .stream().limit(limit).map(AdminApiTest::status).toList());
    }

    @Override
    public CompletableFuture<Optional<QueueStatus>> queue(String name) {
        return kernelAnswers
                ? completedFuture(Optional.of(name).filter(queueNames::contains).map(AdminApiTest::status))
                : new CompletableFuture<>();
    }

    @Override
    public CompletableFuture<List<TopicStatus>> topics(String after, int limit) {
        return topic("t").thenApply(topic -> topic.stream().toList());
    }

    @Override
    public CompletableFuture<Optional<TopicStatus>> topic(String name) {
        var subscription = new SubscriptionStatus("s", true, 2, 3, 4, 5, true);
        return completedFuture(Optional.of(new TopicStatus(name, 1, 6, List.of(subscription))));
    }

    @Override
    public CompletableFuture<Boolean> create(Address address) {
        return address.isTemporary()
                ? CompletableFuture.failedFuture(new Refused(Refusal.Reason.NOT_ALLOWED, "it is temporary"))
                : completedFuture(queueNames.add(address.name()));
    }

    @Override
    public CompletableFuture<Boolean> delete(Address address) {
        return completedFuture(queueNames.remove(address.name()));
    }

    private static QueueStatus status(String name) {
        return new QueueStatus(name, 1, 2, 3, 4, 5, 6, 7);
    }

    private AdminApi apiOn(String host) {
        return new AdminApi(this, new InetSocketAddress(host, 0), Operators.NOT_REQUIRED, () -> serving);
    }

    private EmbeddedChannel connect() {
        EmbeddedChannel connection = new EmbeddedChannel();
        connection.freezeTime();
        api.serve(connection);
        return connection;
    }

    private String get(String target) {
        return exchange("GET " + target + " HTTP/1.1\r\nHost: 127.0.0.1:8161\r\n\r\n");
    }

    private String exchange(String request) {
        EmbeddedChannel connection = connect();
        connection.writeInbound(Unpooled.copiedBuffer(request, UTF_8));
        assertThat(connection.isOpen()).isFalse();
        return received(connection);
    }

    private static void pass(EmbeddedChannel connection, int seconds) {
        connection.advanceTimeBy(seconds, TimeUnit.SECONDS);
        connection.runPendingTasks();
    }

    private static String received(EmbeddedChannel connection) {
        StringBuilder text = new StringBuilder();
        for (ByteBuf piece = connection.readOutbound(); piece != null; piece = connection.readOutbound()) {
            text.append(piece.toString(UTF_8));
            piece.release();
        }
        return text.toString();
    }

    private static List<String> values(String field, String json) {
        List<String> values = new ArrayList<>();
        Pattern.compile('"' + field + "\":\"([^\"]*)\"").matcher(json).results().forEach(m -> values.add(m.group(1)));
        return values;
    }
}
