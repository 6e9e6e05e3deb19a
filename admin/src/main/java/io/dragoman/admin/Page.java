package io.dragoman.admin;

import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One page of a listing. A cursor is the key of the last item of the page before, so paging neither skips nor repeats when
 * other items come and go.
 */
record Page(@Nullable String after, int limit) {
    static final int DEFAULT_LIMIT = 100;
    static final int MAX_LIMIT = 1000;

    static Page of(Call call) {
        return new Page(
                call.text("cursor").map(cursor -> read(cursor, Page::keyIn)).orElse(null), limitOf(call));
    }

    static int limitOf(Call call) {
        return (int) call.number("limit", 1, MAX_LIMIT, DEFAULT_LIMIT);
    }

    /** The key before this page, read by a parser that may throw {@link IllegalArgumentException}. */
    <T> Optional<T> after(Function<String, T> parser) {
        return Optional.ofNullable(after).map(key -> read(key, parser));
    }

    long afterId() {
        return after(Long::parseLong).orElse(0L);
    }

    /** One more than is shown, to learn whether another page follows. */
    int itemsToFetch() {
        return limit + 1;
    }

    <T> Answer show(List<T> fetched, Function<T, Object> key, Function<T, Json> view) {
        boolean more = fetched.size() > limit;
        return showAll(
                more ? fetched.subList(0, limit) : fetched, more ? key.apply(fetched.get(limit - 1)) : null, view);
    }

    /** The next page starts after the key; null if there is none. */
    static <T> Answer showAll(List<T> items, @Nullable Object lastKey, Function<T, Json> view) {
        String next = lastKey == null
                ? null
                : Base64.getUrlEncoder()
                        .withoutPadding()
                        .encodeToString(lastKey.toString().getBytes(StandardCharsets.UTF_8));
        return Answer.ok(new Json().withEach("items", items, view).with("next", next));
    }

    private static String keyIn(String cursor) {
        return Target.utf8(Base64.getUrlDecoder().decode(cursor));
    }

    private static <T> T read(String text, Function<String, T> parser) {
        try {
            return parser.apply(text);
        } catch (IllegalArgumentException malformed) {
            throw Problem.inField("cursor", "must be the \"next\" value of an earlier page");
        }
    }
}
