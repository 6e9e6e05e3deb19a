package io.dragoman.server.network;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import org.junit.jupiter.api.Test;

class Utf8CheckTest {
    /** The bytes on either side of each boundary in the definition of UTF-8. */
    private static final int[] EDGES = {
        0x7F, 0x80, 0x8F, 0x90, 0x9F, 0xA0, 0xBF, 0xC1, 0xC2, 0xDF, 0xE0, 0xE1, 0xED, 0xEF, 0xF0, 0xF1, 0xF4, 0xF5
    };

    private final CharsetDecoder reference = UTF_8.newDecoder();

    @Test
    void agreesWithTheJdkOnAnyFourEdgeBytesWhereverTheTextIsCut() {
        int count = EDGES.length;
        for (int combination = 0; combination < count * count * count * count; combination++) {
            byte[] text = "plain text, ????, plain text".getBytes(UTF_8);
            for (int i = 0, rest = combination; i < 4; i++, rest /= count) {
                text[12 + i] = (byte) EDGES[rest % count];
            }
            boolean valid = !reference
                    .reset()
                    .decode(ByteBuffer.wrap(text), CharBuffer.allocate(32), true)
                    .isError();
            ByteBuffer bytes = ByteBuffer.wrap(text);
            for (int cut = 12; cut <= 16; cut++) {
                Utf8Check check = new Utf8Check();
                boolean accepted = check.accepts(bytes, 0, cut) && check.accepts(bytes, cut, text.length);
                assertThat(accepted && check.complete())
                        .as("combination %d, cut at %d", combination, cut)
                        .isEqualTo(valid);
            }
        }
    }
}
