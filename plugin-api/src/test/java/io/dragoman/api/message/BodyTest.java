package io.dragoman.api.message;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BodyTest {
    @Property(seed = "1", tries = 20_000)
    void aBodyIsTextExactlyWhenTheJdkDecodesIt(@ForAll("nearlyUtf8") byte[] bytes) {
        boolean decodes =
                Arrays.equals(new String(bytes, StandardCharsets.UTF_8).getBytes(StandardCharsets.UTF_8), bytes);

        assertThat(Body.text(Bytes.wrap(bytes)).kind()).isEqualTo(decodes ? Body.Kind.TEXT : Body.Kind.BYTES);
    }

    @Provide
    Arbitrary<byte[]> nearlyUtf8() {
        return Arbitraries.of(
                        0, 0x7F, 0x80, 0x8F, 0x90, 0x9F, 0xA0, 0xBF, 0xC1, 0xC2, 0xE0, 0xED, 0xEF, 0xF0, 0xF4, 0xF5)
                .map(Integer::byteValue)
                .array(byte[].class)
                .ofMaxSize(4);
    }

    @ParameterizedTest
    @CsvSource({
        "text/csv, true",
        "Application/JSON; charset=utf-8, true",
        "application/ld+json, true",
        "image/svg+xml, true",
        "application/jsonl, false",
        "application/octet-stream, false"
    })
    void textualContentTypes(String contentType, boolean textual) {
        assertThat(Body.isTextual(contentType)).isEqualTo(textual);
    }

    @Test
    void aStructureReadsAsJsonInWhichTextStaysText() {
        Map<String, Object> map = new LinkedHashMap<>();
        map.put("a\"b", Arrays.asList(1, 2.5, true, null, Double.NaN));
        map.put("line", "x\n\\é");
        map.put("bytes", Bytes.wrap(new byte[] {0, -1}));
        map.put("at", Instant.ofEpochMilli(5));

        assertThat(Body.map(map).content().text())
                .isEqualTo("{\"a\\\"b\":[1,2.5,true,null,\"NaN\"],\"line\":\"x\\" + "u000a\\\\é\",\"bytes\":\"AP8=\","
                        + "\"at\":\"1970-01-01T00:00:00.005Z\"}");
    }

    @Test
    void theSizeOfLongJsonIsKnownBeforeItIsMade() {
        Body body = Body.list(
                List.of("\1é€🌡".repeat(3000) + "🌡a".repeat(3000), Bytes.wrap(new byte[9001]), -Double.MIN_NORMAL));

        assertThat(body.content().text())
                .isEqualTo("[\"" + ("\\" + "u0001é€🌡").repeat(3000) + "🌡a".repeat(3000) + "\",\"" + "A".repeat(12_002)
                        + "==\"," + -Double.MIN_NORMAL + "]");
        assertThat(body.mostContentBytes())
                .isBetween((long) body.content().length(), 2L * body.content().length());
    }

    @Test
    void aMessageHoldsNoForeignClassAndNoDeepNesting() {
        List<Object> deep = List.of();
        for (int depth = 0; depth <= Values.MAX_DEPTH; depth++) {
            deep = List.of(deep);
        }
        List<Object> tooDeep = deep;

        assertThatThrownBy(() -> Body.list(tooDeep)).hasMessageContaining("nest");
        assertThatThrownBy(() -> Body.list(List.of(new StringBuilder()))).hasMessageContaining("StringBuilder");
    }
}
