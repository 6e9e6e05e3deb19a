package io.dragoman.server.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.SocketTimeoutException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FrameInputTest {
    @Test
    void aTimeoutBeforeAnyByteLosesNothing() throws IOException {
        FrameInput input = new FrameInput(haltingly(
                "\nMESSAGE\n" + Frame.line("a", "b:\\n\n") + "content-length:3\n\nx\0y\0\nRECEIPT\n\ntext\0"));

        Frame message = patiently(input);
        assertThat(message.is("MESSAGE")).isTrue();
        assertThat(message.header("a")).isEqualTo("b:\\n\n");
        assertThat(message.body()).asString(UTF_8).isEqualTo("x\0y");
        assertThat(patiently(input).body()).asString(UTF_8).isEqualTo("text");
    }

    @Test
    void aFrameMayOutgrowTheBuffer() throws IOException {
        String body = "x".repeat(300_000);
        FrameInput input = inputOf(("MESSAGE\n\n" + body + "\0").repeat(2));

        assertThat(input.next().body()).hasSize(body.length());
        assertThat(input.next().body()).hasSize(body.length());
    }

    @ParameterizedTest
    @ValueSource(strings = {"\u0015\3\3", "MESSAGE\ncontent-length:-1\n\n\0", "MESSAGE\ncontent-length:x\n\n\0"})
    void otherBytesAreNotStomp(String bytes) {
        assertThatIOException().isThrownBy(inputOf(bytes)::next).withMessageContaining("not STOMP");
    }

    private static FrameInput inputOf(String text) {
        return new FrameInput(new ByteArrayInputStream(text.getBytes(UTF_8)));
    }

    private static Frame patiently(FrameInput input) throws IOException {
        while (true) {
            try {
                return input.next();
            } catch (SocketTimeoutException expected) {
                // As the receiver does.
            }
        }
    }

    /** Times out before each byte. */
    private static InputStream haltingly(String text) {
        ByteArrayInputStream bytes = new ByteArrayInputStream(text.getBytes(UTF_8));
        return new InputStream() {
            private boolean halted;

            @Override
            public int read() {
                return bytes.read();
            }

            @Override
            public int read(byte[] buffer, int offset, int length) throws IOException {
                halted = !halted;
                if (halted) {
                    throw new SocketTimeoutException();
                }
                return bytes.read(buffer, offset, 1);
            }
        };
    }
}
