package io.dragoman.admin;

import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.QueryStringDecoder;
import java.net.URLDecoder;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/**
 * What a request asks for.
 *
 * @param path its segments, each decoded by itself so that a name may hold a slash
 */
record Target(List<String> path, Map<String, List<String>> query) {
    static Target parse(String uri) {
        try {
            QueryStringDecoder parts = new QueryStringDecoder(uri);
            List<String> path = Arrays.stream(
                            parts.rawPath().replaceFirst("^/", "").split("/"))
                    .map(Target::decode)
                    .toList();
            return new Target(path, parts.parameters());
        } catch (IllegalArgumentException malformed) {
            throw new Problem(
                    HttpResponseStatus.BAD_REQUEST, "The URL is not percent-encoded UTF-8. Write a % itself as %25.");
        }
    }

    /** Throws {@link IllegalArgumentException} for bytes that are not UTF-8. */
    static String utf8(byte[] bytes) {
        try {
            return StandardCharsets.UTF_8
                    .newDecoder()
                    .decode(ByteBuffer.wrap(bytes))
                    .toString();
        } catch (CharacterCodingException malformed) {
            throw new IllegalArgumentException(malformed);
        }
    }

    // By way of bytes, since some clients send UTF-8 unescaped. A plus means a space only in a query.
    private static String decode(String segment) {
        String oneCharacterForEachByte = URLDecoder.decode(segment.replace("+", "%2B"), StandardCharsets.ISO_8859_1);
        return utf8(oneCharacterForEachByte.getBytes(StandardCharsets.ISO_8859_1));
    }
}
