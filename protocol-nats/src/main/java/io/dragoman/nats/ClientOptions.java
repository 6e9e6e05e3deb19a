package io.dragoman.nats;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.util.JsonRecyclerPools;
import io.dragoman.api.message.Bytes;
import io.dragoman.api.protocol.ProtocolViolation;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a client asks for in its CONNECT, apart from its login.
 *
 * @param verbose whether each operation is answered with +OK
 * @param echo whether it receives what it has published itself
 * @param noResponders whether a request that nobody would get is answered at once
 */
record ClientOptions(String name, boolean verbose, boolean echo, boolean headers, boolean noResponders) {
    private static final int MAX_NAME_LENGTH = 200;

    /** All of a CONNECT. A token is a password without a user. */
    record Connect(
            ClientOptions options,
            @Nullable String user,
            @Nullable Bytes password) {
        // The default pool hangs on the host's threads, and would keep this plugin from being unloaded.
        private static final JsonFactory JSON = JsonFactory.builder()
                .recyclerPool(JsonRecyclerPools.nonRecyclingPool())
                .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
                .build();

        static Connect parse(String json) {
            Map<String, String> given = scalarsOf(json);
            String name = given.getOrDefault("name", "");
            boolean headers = flag(given, "headers", false);
            String password = given.getOrDefault("pass", given.get("auth_token"));
            return new Connect(
                    new ClientOptions(
                            name.substring(0, Math.min(name.length(), MAX_NAME_LENGTH)),
                            flag(given, "verbose", true),
                            flag(given, "echo", true),
                            headers,
                            headers && flag(given, "no_responders", false)),
                    given.get("user"),
                    password == null ? null : Bytes.utf8(password));
        }

        private static boolean flag(Map<String, String> given, String key, boolean fallback) {
            return given.containsKey(key) ? Boolean.parseBoolean(given.get(key)) : fallback;
        }

        /** Leaves out what is null or empty, which clients send for a value that they do not have. */
        private static Map<String, String> scalarsOf(String json) {
            Map<String, String> scalars = new HashMap<>();
            try (JsonParser parser = JSON.createParser(json)) {
                if (parser.nextToken() != JsonToken.START_OBJECT) {
                    throw notAnObject();
                }
                for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
                    JsonToken value = parser.nextToken();
                    if (value.isScalarValue() && value != JsonToken.VALUE_NULL && parser.getTextLength() > 0) {
                        scalars.put(key, parser.getText());
                    }
                    parser.skipChildren();
                }
                return scalars;
            } catch (IOException mightQuoteThePassword) {
                throw notAnObject();
            }
        }

        private static ProtocolViolation notAnObject() {
            return new ProtocolViolation("Parser Error: CONNECT takes a JSON object");
        }
    }
}
