package io.dragoman.admin;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.dragoman.api.message.AddressPattern;
import io.dragoman.api.message.Assurance;
import io.dragoman.api.session.Session;
import io.dragoman.api.session.SessionOptions;
import io.dragoman.api.session.advanced.Subscription;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Holds the OpenAPI document against the routes, and against what they really answer. */
class OpenApiTest {
    private static final ObjectMapper JSON = new ObjectMapper();

    private final TestBroker broker = new TestBroker();
    private final Set<String> called = new TreeSet<>();
    private final Set<String> schemasSeen = new TreeSet<>();
    private JsonNode document;

    @BeforeEach
    void fetchTheDocument() throws IOException {
        document = JSON.readTree(TestBroker.bodyOf(broker.request("GET /api/v1/openapi.json", "")));
    }

    @AfterEach
    void stop() {
        broker.close();
    }

    @Test
    void itHasExactlyTheRoutesAndTheirParameters() {
        Map<String, List<String>> real = new TreeMap<>();
        Routes.ALL.forEach(
                route -> real.put(route.method() + " /" + String.join("/", route.path()), route.parameters()));
        assertThat(described()).isEqualTo(real);
    }

    @Test
    void everyOperationAnswersAsDescribed() throws IOException {
        broker.clients.add(new AdminHost.Client(7, "line", "127.0.0.1:9", null, "c", 1, false, true));
        JsonNode trace = call("POST traces", "{'address':'queue://>','seconds':5}");
        call("PUT queues/{name}", "", "q");
        call("PUT topics/{name}", "", "t");
        Session session = broker.connect(SessionOptions.of("test", "c", SessionOptions.Claim.TAKE_OVER)
                .withResume(true)
                .withExpiry(Duration.ofHours(1))
                .withWindow(1));
        Subscription subscription = Subscription.of(AddressPattern.parse("topic://t"), Assurance.AT_LEAST_ONCE);
        broker.ask(done -> session.lasting().subscribe(subscription, Subscription.Replay.ALWAYS, done));
        call("POST messages", "{'address':'topic://t','body':'AAE=','encoding':'base64','retain':true}");
        for (int i = 0; i < 3; i++) {
            call(
                    "POST messages",
                    "{'address':'queue://q','body':'x','properties':{'k':1},'priority':7,'ttl_ms':9000000000000,'persistent':true,"
                            + "'content_type':'text/plain','message_id':'m','correlation_id':'c','reply_to':'queue://r','group':'g'}");
        }
        for (String path : "overview flow store plugins openapi.json queues topics retained sessions connections traces"
                .split(" ")) {
            call("GET " + path, "");
        }
        call("GET bridges", "");
        call("GET /healthz", "");
        call("GET /metrics", "");
        call("POST reload", "");
        call("GET queues/{name}", "", "q");
        call("GET topics/{name}", "", "t");
        call("GET retained/{name}", "", "t");
        call("POST queues/{name}/pause", "", "q");
        call("POST queues/{name}/resume", "", "q");
        JsonNode messages = call("GET queues/{name}/messages", "", "q").get("items");
        call("GET queues/{name}/messages/{id}", "", "q", messages.at("/0/id").asText());
        call("DELETE queues/{name}/messages/{id}", "", "q", messages.at("/0/id").asText());
        String choice = "'ids':['" + messages.at("/1/id").asText() + "'],'selector':'k = 1','limit':5}";
        assertThat(call("POST queues/{name}/retry", "{" + choice, "q")
                        .get("skipped")
                        .asInt())
                .isOne();
        assertThat(call("POST queues/{name}/move", "{'to':'queue://r'," + choice, "q")
                        .get("moved")
                        .asInt())
                .isOne();
        assertThat(call("DELETE queues/{name}/messages", "", "q").get("purged").asInt())
                .isOne();
        call("GET traces/{id}", "", trace.get("id").asText());
        call("DELETE traces/{id}", "", trace.get("id").asText());
        call("DELETE retained/{name}", "", "t");
        call(
                "DELETE subscriptions/{id}",
                "",
                call("GET subscriptions", "").at("/items/0/id").asText());
        broker.connect(SessionOptions.of("test", "d", SessionOptions.Claim.EXCLUSIVE));
        call("DELETE sessions/{namespace}/{name}", "", "test", "d");
        call("DELETE connections/{id}", "", "7");
        call("DELETE queues/{name}", "", "q");
        call("DELETE topics/{name}", "", "t");
        assertThat(broker.request("GET /api/v1/cluster", "")).contains("404 Not Found", "This is a single broker");
        broker.cluster = new TwoMembers(broker.kernel.inspector());
        assertThat(call("GET cluster", "").get("warnings"))
                .extracting(JsonNode::asText)
                .containsExactly(
                        "No link with b: it has other settings.",
                        "b has other routes than a. Give all nodes the same, and reload each.",
                        "These partitions have no leader within reach: 1.");
        call("POST cluster/members", "{'name':'c','address':'127.0.0.1:3'}");
        call("POST cluster/members/{name}/drain", "", "b");
        call("POST cluster/members/{name}/resume", "", "b");
        call("DELETE cluster/members/{name}", "", "b");
        check(
                JSON.readTree(TestBroker.bodyOf(broker.request("GET /api/v1/queues?limit=0", ""))),
                document.at("/components/responses/Problem/content/application~1problem+json/schema"),
                "a problem");

        assertThat(called).isEqualTo(described().keySet());
        assertThat(document.at("/components/schemas").fieldNames())
                .toIterable()
                .containsExactlyInAnyOrderElementsOf(schemasSeen);
    }

    private Map<String, List<String>> described() {
        Map<String, List<String>> operations = new TreeMap<>();
        document.get("paths")
                .properties()
                .forEach(path -> path.getValue()
                        .properties()
                        .forEach(operation -> operations.put(
                                operation.getKey().toUpperCase(Locale.ROOT) + " " + path.getKey(),
                                operation
                                        .getValue()
                                        .path("parameters")
                                        .valueStream()
                                        .map(this::resolve)
                                        .filter(parameter ->
                                                parameter.get("in").asText().equals("query"))
                                        .map(parameter -> parameter.get("name").asText())
                                        .toList())));
        return operations;
    }

    private JsonNode call(String request, String body, String... variables) throws IOException {
        String[] parts = request.split(" ");
        String template = parts[1].startsWith("/") ? parts[1] : "/api/v1/" + parts[1];
        called.add(parts[0] + " " + template);
        JsonNode operation = document.get("paths").get(template).get(parts[0].toLowerCase(Locale.ROOT));
        if (!body.isEmpty()) {
            check(
                    JSON.readTree(body.replace('\'', '"')),
                    operation.at("/requestBody/content/application~1json/schema"),
                    request);
        }
        String answer = broker.request(
                parts[0] + " " + template.replaceAll("\\{\\w+}", "%s").formatted((Object[]) variables), body);
        JsonNode content = operation.at("/responses/" + answer.split(" ")[1] + "/content");
        assertThat(content.isObject()).as(answer).isTrue();
        String type = content.fieldNames().next();
        assertThat(answer).contains("content-type: " + type);
        JsonNode value = type.equals("text/plain")
                ? JSON.valueToTree(TestBroker.bodyOf(answer))
                : JSON.readTree(TestBroker.bodyOf(answer));
        check(value, content.get(type).get("schema"), request);
        return value;
    }

    private void check(JsonNode value, JsonNode reference, String place) {
        if (reference.has("$ref")) {
            schemasSeen.add(reference.get("$ref").asText().replaceFirst(".*/", ""));
        }
        JsonNode schema = resolve(reference);
        String type = value.isIntegralNumber()
                ? "integer"
                : value.getNodeType().name().toLowerCase(Locale.ROOT);
        assertThat(schema.path("type").toString()).as(place).contains('"' + type + '"');
        if (schema.has("enum")) {
            assertThat(schema.get("enum")).as(place).contains(value);
        }
        schema.path("required")
                .forEach(name -> assertThat(value.has(name.asText()))
                        .as(place + " has " + name)
                        .isTrue());
        if (value.isArray()) {
            value.forEach(item -> check(item, schema.get("items"), place + "[]"));
        }
        value.properties().forEach(field -> {
            JsonNode own = schema.path("properties").path(field.getKey());
            JsonNode fieldSchema = own.isMissingNode() ? schema.path("additionalProperties") : own;
            if (!fieldSchema.asBoolean()) {
                check(field.getValue(), fieldSchema, place + "." + field.getKey());
            }
        });
    }

    private JsonNode resolve(JsonNode node) {
        return node.has("$ref") ? document.at(node.get("$ref").asText().substring(1)) : node;
    }
}
