package io.dragoman.server.cli;

import io.dragoman.kernel.journal.Progress;
import io.dragoman.server.client.AdminConnection;
import io.dragoman.server.client.Endpoint;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The admin API as maps and lists. A problem that it answers with becomes a {@link CommandFailure}. */
final class AdminClient {
    private static final int PAGE_ITEMS = 1000;

    private final Endpoint endpoint;
    private final AdminConnection connection;

    AdminClient(Endpoint endpoint) {
        this.endpoint = endpoint;
        this.connection = new AdminConnection(endpoint);
    }

    /** The objects in one of an object's arrays. */
    static List<Map<?, ?>> objects(Map<?, ?> parent, String key) {
        List<Map<?, ?>> objects = new ArrayList<>();
        if (parent.get(key) instanceof List<?> elements) {
            for (Object element : elements) {
                if (element instanceof Map<?, ?> object) {
                    objects.add(object);
                }
            }
        }
        return objects;
    }

    /** The items of every page. */
    List<Map<?, ?>> list(String path, @Nullable String filter) throws IOException {
        List<Map<?, ?>> items = new ArrayList<>();
        Progress progress = Printer.progress("Listing");
        Object cursor = null;
        do {
            Map<?, ?> page = page(path, cursor, filter);
            items.addAll(objects(page, "items"));
            progress.reached(items.size(), 0);
            cursor = page.get("next");
        } while (cursor != null);
        return items;
    }

    Map<?, ?> page(String path, @Nullable Object cursor, @Nullable String filter) throws IOException {
        String query = "?limit=" + PAGE_ITEMS + parameter("cursor", cursor) + parameter("filter", filter);
        return request("GET", path + query, null);
    }

    Map<?, ?> request(String method, String path, @Nullable Map<String, ?> body) throws IOException {
        AdminConnection.Answer answer =
                connection.request(method, "/api/v1/" + path, body == null ? null : Json.write(body));
        if (answer.status() == 401) {
            throw CommandFailure.failed("the broker at " + endpoint
                    + (endpoint.user() == null ? " wants a login: give --user" : " refused the name or password"));
        }
        Map<?, ?> json;
        try {
            json = Json.readObject(answer.body());
        } catch (IOException notJson) {
            throw CommandFailure.failed(endpoint + " is not a broker's admin port: it answered " + answer.status()
                    + " without JSON. Name the right one with --admin.");
        }
        if (answer.status() / 100 == 2) {
            return json;
        }
        String reason = "the broker at " + endpoint + " refused: " + json.get("detail");
        throw answer.status() == 400 ? CommandFailure.mistake(reason) : CommandFailure.failed(reason);
    }

    private static String parameter(String name, @Nullable Object value) {
        if (value == null) {
            return "";
        }
        return "&" + name + "="
                + URLEncoder.encode(value.toString(), StandardCharsets.UTF_8).replace("+", "%20");
    }
}
