package io.dragoman.admin;

import io.netty.handler.codec.http.HttpResponseStatus;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One page of a listing. A cursor is the last name of the page before, so paging neither skips nor repeats when other
 * names come and go.
 */
record Page(@Nullable String after, int limit) {
    static final int DEFAULT_LIMIT = 100;
    static final int MAX_LIMIT = 1000;

    static Page of(Map<String, List<String>> query) {
        String after = null;
        int limit = DEFAULT_LIMIT;
        for (Map.Entry<String, List<String>> parameter : query.entrySet()) {
            String value = parameter.getValue().get(0);
            switch (parameter.getKey()) {
                case "cursor" -> after = value.isEmpty() ? null : nameIn(value);
                case "limit" -> limit = parseLimit(value);
                default ->
                    throw refusal("There is no parameter \"" + parameter.getKey() + "\", only limit and cursor.");
            }
        }
        return new Page(after, limit);
    }

    /** One more than is shown, to learn whether another page follows. */
    int itemsToFetch() {
        return limit + 1;
    }

    <T> Answer show(List<T> fetched, Function<T, String> name, Function<T, Answer.Fields> fields) {
        return Answer.ok(json -> {
            json.writeArrayFieldStart("items");
            for (T item : fetched.subList(0, Math.min(limit, fetched.size()))) {
                json.writeStartObject();
                fields.apply(item).writeTo(json);
                json.writeEndObject();
            }
            json.writeEndArray();
            json.writeStringField("next", fetched.size() > limit ? cursorAt(name.apply(fetched.get(limit - 1))) : null);
        });
    }

    private static int parseLimit(String text) {
        int limit = text.matches("[0-9]{1,9}") ? Integer.parseInt(text) : 0;
        if (limit < 1 || limit > MAX_LIMIT) {
            throw refusal("limit must be a number from 1 to " + MAX_LIMIT + ", not \"" + text + "\".");
        }
        return limit;
    }

    private static String cursorAt(String name) {
        return Base64.getUrlEncoder().withoutPadding().encodeToString(name.getBytes(StandardCharsets.UTF_8));
    }

    private static String nameIn(String cursor) {
        try {
            return Target.utf8(Base64.getUrlDecoder().decode(cursor));
        } catch (IllegalArgumentException malformed) {
            throw refusal("cursor must be the \"next\" value of an earlier page.");
        }
    }

    private static Problem refusal(String detail) {
        return new Problem(HttpResponseStatus.BAD_REQUEST, detail);
    }
}
