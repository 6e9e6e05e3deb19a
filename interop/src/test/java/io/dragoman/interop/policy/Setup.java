package io.dragoman.interop.policy;

import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.dragoman.interop.support.Broker;
import java.util.stream.Collectors;

/** Writes policies briefly, and reads the admin port by address. */
final class Setup {
    private Setup() {}

    /** Each line is a pattern, a space, and keys with semicolons between them. */
    static String policies(String lines) {
        return lines.lines()
                .map(line -> line.split(" +", 2))
                .map(parts -> "[[policy]]\nmatch = \"" + parts[0] + "\"\n" + parts[1].replace("; ", "\n") + "\n")
                .collect(Collectors.joining());
    }

    static String path(String address) {
        return "/api/v1/" + address.replace("://", "s/");
    }

    static JsonNode status(Broker broker, String address) {
        return broker.admin(path(address));
    }

    /** A field of a queue, or of a topic's one subscription; -1 if it has none. */
    static int count(Broker broker, String address, String field) {
        JsonNode status = status(broker, address);
        return (status.has("subscriptions") ? status.get("subscriptions").path(0) : status)
                .path(field)
                .asInt(-1);
    }

    static void awaitCount(Broker broker, String address, String field, int expected) {
        await(field + " of " + address).until(() -> count(broker, address, field), found -> found == expected);
    }
}
