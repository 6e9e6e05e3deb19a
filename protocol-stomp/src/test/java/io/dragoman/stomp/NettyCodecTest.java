package io.dragoman.stomp;

import static io.dragoman.api.message.Property.untyped;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.dragoman.api.message.Body;
import io.dragoman.api.message.Bytes;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.handler.codec.stomp.DefaultStompFrame;
import io.netty.handler.codec.stomp.StompCommand;
import io.netty.handler.codec.stomp.StompFrame;
import io.netty.handler.codec.stomp.StompSubframeAggregator;
import io.netty.handler.codec.stomp.StompSubframeDecoder;
import io.netty.handler.codec.stomp.StompSubframeEncoder;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/**
 * Netty's codec as a second opinion on the plugin's frames, and the reasons that the manual gives for not serving
 * clients with it. If a new Netty fails one of the latter, the manual is out of date.
 */
class NettyCodecTest {
    @Test
    void itReadsWhatThePluginWritesInVersion12() {
        Dialogue host = Dialogue.subscribed("1.2", "")
                .deliver(MappingTest.message()
                        .body(Body.bytes(Bytes.utf8("a\0b")))
                        .properties(List.of(untyped("k:", "1\n\r\\")))
                        .build());

        assertThat(decode(host.written())).contains("k:=1\n\r\\", "message-id=ID:dragoman:1", "body a\0b");
    }

    @Test
    void thePluginReadsWhatItWrites() {
        Dialogue host = Dialogue.connected("1.2").receive(encode(StompCommand.SEND, "1:\n\r\\"));

        assertThat(host.sent.get(0).properties()).containsExactly(untyped("k", "1:\n\r\\"));
    }

    @Test
    void itCopesWithHeartBeatsLineEndsAndRepeats() {
        assertThat(decode("\n\r\nSEND\r\nk:1\r\nk:2\r\n\r\nx\0")).containsExactly("k=1", "k=2", "body x");
    }

    @Test
    void itEscapesWhateverTheVersion() {
        assertThat(decode("SEND\npath:dir\\new\n\nx\0")).contains("path=dir\new");
        assertThat(encode(StompCommand.MESSAGE, "ID:1")).contains("k:ID\\c1");
    }

    @Test
    void itDropsAHeaderWhoseValueHoldsAColonEvenInConnect() {
        assertThat(decode("CONNECT\npasscode:a:b\nhost:h\n\n\0")).containsExactly("host=h", "body ");
    }

    @Test
    void itGarblesCharactersOfFourBytes() {
        assertThat(decode("SEND\nk:温\n\n\0")).contains("k=温");
        assertThat(decode("SEND\nk:🌡\n\n\0")).hasSize(2).doesNotContain("k=🌡");
    }

    @Test
    void itsAggregatorTakesAnUndefinedEscapeForAnEmptyFrame() {
        assertThat(decode("SEND\nk:\\t\n\nx\0")).containsExactly("body ");
    }

    /** The headers and the body of a frame that it claims to have understood. */
    private static List<String> decode(String input) {
        EmbeddedChannel channel = new EmbeddedChannel(new StompSubframeDecoder(), new StompSubframeAggregator(1024));
        channel.writeInbound(Unpooled.copiedBuffer(input, UTF_8));
        StompFrame frame = channel.readInbound();
        assertThat(frame.decoderResult().isSuccess()).isTrue();
        List<String> parts = new ArrayList<>();
        frame.headers().forEach(header -> parts.add(header.getKey() + "=" + header.getValue()));
        parts.add("body " + frame.content().toString(UTF_8));
        frame.release();
        channel.finishAndReleaseAll();
        return parts;
    }

    private static String encode(StompCommand command, String value) {
        StompFrame frame = new DefaultStompFrame(command);
        frame.headers().add("destination", "/queue/q").add("k", value);
        EmbeddedChannel channel = new EmbeddedChannel(new StompSubframeEncoder());
        channel.writeOutbound(frame);
        ByteBuf bytes = channel.readOutbound();
        String text = bytes.toString(UTF_8);
        bytes.release();
        return text;
    }
}
