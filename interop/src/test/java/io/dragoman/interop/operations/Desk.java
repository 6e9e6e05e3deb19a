package io.dragoman.interop.operations;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.dragoman.interop.support.Broker;
import io.dragoman.interop.support.Program;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** One node's admin port, by HTTP and by command. */
record Desk(Broker node) {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final HttpClient CLIENT = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .proxy(HttpClient.Builder.NO_PROXY)
            .build();

    JsonNode get(String path) {
        return node.admin("/api/v1/" + path);
    }

    /** It must succeed. Single quotes in the body stand for double ones. */
    JsonNode call(String method, String path, String body) {
        HttpRequest request = HttpRequest.newBuilder(URI.create("http://" + address() + "/api/v1/" + path))
                .method(method, HttpRequest.BodyPublishers.ofString(body.replace('\'', '"')))
                .build();
        try {
            HttpResponse<String> answer = CLIENT.send(request, HttpResponse.BodyHandlers.ofString());
            assertThat(answer.statusCode()).as(answer.body()).isBetween(200, 299);
            return JSON.readTree(answer.body());
        } catch (IOException | InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    void send(String address, String body) {
        call("POST", "messages", "{'address':'" + address + "','body':'" + body + "'}");
    }

    /** The items of every page. The path has a query. */
    List<JsonNode> list(String path) {
        List<JsonNode> items = new ArrayList<>();
        String cursor = "";
        while (cursor != null) {
            JsonNode page = get(path + "&cursor=" + cursor);
            page.get("items").forEach(items::add);
            cursor = page.get("next").textValue();
        }
        return items;
    }

    /** The sum of the series that start so. */
    double metric(String start) {
        HttpResponse<String> answer = node.http("GET", "/metrics");
        assertThat(answer.statusCode()).as(answer.body()).isEqualTo(200);
        return answer.body()
                .lines()
                .filter(line -> line.startsWith("dragoman_" + start))
                .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' '))))
                .sum();
    }

    Program.Result cluster(String... arguments) {
        return Broker.command(Stream.of(List.of("cluster"), List.of(arguments), List.of("--admin", address()))
                .flatMap(List::stream)
                .toArray());
    }

    String address() {
        return Broker.HOST + ":" + node.adminPort();
    }
}
