package io.dragoman.stomp;

import static io.dragoman.api.message.Property.untyped;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.dragoman.api.message.Message;
import io.dragoman.api.protocol.Protocol.Recognition;
import io.dragoman.api.protocol.ProtocolLimits;
import io.netty.buffer.Unpooled;
import java.util.Arrays;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FramingTest {
    private static final String LONG_VALUE = "v".repeat(300);
    private static final byte[] TALK = ("\r\nCONNECT\r\naccept-version:1.2\r\nlogin:a:b\\c\r\n\r\n\0\n\r\n"
                    + "SEND\ndestination:/queue/größe\nk\\c:a\\nb\\r\\\\🌡\nreceipt:1\n\ntext\n\n\0"
                    + "SEND\r\ndestination:/topic/t\r\ncontent-length:3\r\nlong:" + LONG_VALUE + "\r\n\r\n\0\n\0\0\n"
                    + "SEND\ndestination:/topic/t\n\n\0"
                    + "DISCONNECT\nreceipt:2\n\n\0")
            .getBytes(UTF_8);

    @Test
    void framesMayBeCutAtAnyByte() {
        for (int cut = 0; cut <= TALK.length; cut++) {
            Dialogue host = new Dialogue().receive(Arrays.copyOf(TALK, cut)).answerAll();
            host.receive(Arrays.copyOfRange(TALK, cut, TALK.length)).answerAll();

            assertUnderstood(host);
        }
    }

    @Test
    void framesMayArriveByteByByte() {
        Dialogue host = new Dialogue();
        for (byte next : TALK) {
            host.receive(new byte[] {next}).answerAll();
        }

        assertUnderstood(host);
    }

    @ParameterizedTest
    @ValueSource(strings = {"CONNECT\n", "CONNECT\r", "STOMP\n", "\r\n\nCONNECT\n", "SUBSCRIBE\n"})
    void aCommandOnItsOwnLineIsRecognized(String opening) {
        for (int length = 1; length < opening.length(); length++) {
            assertThat(recognize(opening.substring(0, length))).isEqualTo(Recognition.NEED_MORE);
        }
        assertThat(recognize(opening)).isEqualTo(Recognition.MINE);
    }

    @Test
    void otherOpeningsAreLeftToOthers() {
        assertThat(List.of("CONNECT host:443 HTTP/1.1", "AMQP", "\n<stream", "\u0010", "\n".repeat(65)))
                .allMatch(opening -> recognize(opening) == Recognition.NOT_MINE);
    }

    @Test
    void version10HasNoEscapesAndTrimsValues() {
        Dialogue host = Dialogue.connected("1.0").receive("SEND\ndestination: /queue/q \npath:C:\\new\\tmp\n\n\0");

        assertThat(host.sent.get(0).address()).hasToString("queue://q");
        assertThat(host.sent.get(0).properties()).containsExactly(untyped("path", "C:\\new\\tmp"));
    }

    @Test
    void inVersion11ACarriageReturnIsDataUnlessTheCommandEndsInOne() {
        Dialogue host = Dialogue.connected("1.1")
                .receive("SEND\ndestination:q\nk: a\r\n\n\0")
                .receive("SEND\r\ndestination:q\r\nk: a\r\n\r\n\0")
                .receive("SEND\ndestination:q\nk:\\r\n\n\0")
                .answerAll();

        assertThat(host.sent).map(message -> message.property("k").text()).containsExactly(" a\r", " a");
        assertThat(host.aborts).singleElement().asString().contains("\"\\r\" is undefined in STOMP 1.1");
    }

    @Test
    void ofARepeatedHeaderTheFirstCounts() {
        Dialogue host = Dialogue.connected("1.2")
                .receive("SEND\ndestination:a\ndestination:b\ncontent-length:1\ncontent-length:2\nk:1\nk:2\n\nx\0");

        Message message = host.sent.get(0);
        assertThat(message.address()).hasToString("queue://a");
        assertThat(message.body().content().text()).isEqualTo("x");
        assertThat(message.properties()).containsExactly(untyped("k", "1"), untyped("k", "2"));
    }

    @Test
    void aFrameAtEveryLimitIsTaken() {
        String headers = "SEND\ndestination:q\n" + "k:v\n".repeat(ProtocolLimits.DEFAULT.headers() - 2) + "last:";
        String head = headers + "v".repeat(ProtocolLimits.DEFAULT.headerBytes() - headers.length() - 2) + "\n\n";
        String body = "x".repeat(Dialogue.MAX_MESSAGE_BYTES);

        assertThat(causeOfFailure(head + body + "\0")).isNull();
        assertThat(causeOfFailure(head + body + "x")).contains("max_message_size");
        assertThat(causeOfFailure(head.replace("last:", "last:v"))).contains("at most 524288 bytes");
        assertThat(causeOfFailure(headers + "\nk:v\n")).contains("at most 1024 headers");
    }

    @Test
    void aHangUpWithinAFrameIsReported() {
        Dialogue host = Dialogue.connected("1.2")
                .receive("SEND\ndestination:q\nreceipt:7\ncontent-length:9\n\nshort\0")
                .hangUp();

        assertThat(host.sent).isEmpty();
        assertThat(host.written()).startsWith("ERROR\n").contains("content-length 9", "\nreceipt-id:7\n");
    }

    @Test
    void aSetOfHeadersFitsInALong() {
        assertThat(Header.values()).hasSizeLessThanOrEqualTo(Long.SIZE);
    }

    @Property(seed = "61613", tries = 2000)
    void damagedInputIsEitherUnderstoodOrAnsweredWithAnError(
            @ForAll("versions") String version, @ForAll("damagedFrames") byte[] input) {
        Dialogue host = Dialogue.subscribed(version, "ack:client\n");
        host.deliver(MappingTest.message().build())
                .deliver(MappingTest.message().build());

        String said = host.receive(input).answerAll().hangUp().written();

        assertThat(host.aborts).hasSizeLessThanOrEqualTo(1);
        assertThat(said.contains("\0ERROR\nmessage:")).isEqualTo(!host.aborts.isEmpty());
    }

    @Provide
    Arbitrary<String> versions() {
        return Arbitraries.of("1.0", "1.1", "1.2");
    }

    @Provide
    Arbitrary<byte[]> damagedFrames() {
        Arbitrary<String> frames = Arbitraries.of(
                "BEGIN\ntransaction:t\n\n\0",
                "ABORT\ntransaction:t\n\n\0",
                "COMMIT\ntransaction:t\nreceipt:1\n\n\0",
                "ACK\nid:2\nsubscription:s\nmessage-id:ID:dragoman:2\n\n\0",
                "NACK\nid:1\nsubscription:s\nmessage-id:ID:dragoman:1\ntransaction:t\n\n\0",
                "SEND\ndestination:/queue/a,/temp-topic/b\npriority:7\nexpires:12\ncontent-length:2\nk:\\\\\n\nxy\0",
                "SUBSCRIBE\nid:2\ndestination:/topic/a.>\nsubscription-name:n\nshared:true\n\n\0",
                "UNSUBSCRIBE\nid:s\n\n\0");
        Arbitrary<Byte> damage =
                Arbitraries.of("\0\n\r\\:,.>-9 é".toCharArray()).map(value -> (byte) (char) value);
        return frames.list().ofMinSize(1).ofMaxSize(6).flatMap(list -> {
            byte[] whole = String.join("", list).getBytes(UTF_8);
            return Arbitraries.integers()
                    .between(0, whole.length - 1)
                    .flatMap(at -> damage.map(value -> {
                        byte[] damaged = whole.clone();
                        damaged[at] = value;
                        return damaged;
                    }));
        });
    }

    private static void assertUnderstood(Dialogue host) {
        assertThat(host.aborts).isEmpty();
        assertThat(host.requests).startsWith("login a:b\\c null");
        assertThat(host.sent)
                .map(message ->
                        message.address() + " " + message.body().content().text())
                .containsExactly("queue://größe text\n\n", "topic://t \0\n\0", "topic://t ");
        assertThat(host.sent.get(0).properties()).containsExactly(untyped("k:", "a\nb\r\\🌡"));
        assertThat(host.sent.get(1).properties()).containsExactly(untyped("long", LONG_VALUE));
        assertThat(host.written()).endsWith("\0RECEIPT\nreceipt-id:1\n\n\0RECEIPT\nreceipt-id:2\n\n\0");
        assertThat(host.closed).isTrue();
    }

    private static String causeOfFailure(String input) {
        List<String> aborts = Dialogue.connected("1.2").receive(input).answerAll().aborts;
        return aborts.isEmpty() ? null : aborts.get(0);
    }

    private static Recognition recognize(String opening) {
        return new StompProtocol().recognize(Unpooled.copiedBuffer(opening, UTF_8));
    }
}
