package io.dragoman.api.protocol;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.dragoman.api.protocol.Protocol.Recognition;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RecognitionTest {
    @ParameterizedTest
    @CsvSource({
        "'', NEED_MORE",
        "S, NEED_MORE",
        "SU, NEED_MORE",
        "SUB, MINE",
        "SENDING, MINE",
        "SA, NOT_MINE",
        "ÿ, MINE"
    })
    void anyOfThePrefixesClaimsTheUnreadBytes(String start, Recognition expected) {
        ByteBuf bytes = Unpooled.copiedBuffer("read" + start, ISO_8859_1).skipBytes(4);

        assertThat(Recognition.ofPrefix(bytes, "SEND", "SUB", "ÿ")).isEqualTo(expected);
        assertThat(bytes.readerIndex()).isEqualTo(4);
    }
}
