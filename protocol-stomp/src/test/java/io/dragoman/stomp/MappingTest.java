package io.dragoman.stomp;

import static io.dragoman.api.message.Property.typed;
import static io.dragoman.api.message.Property.untyped;
import static org.assertj.core.api.Assertions.assertThat;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.AddressPattern;
import io.dragoman.api.message.Body;
import io.dragoman.api.message.Bytes;
import io.dragoman.api.message.Identifier;
import io.dragoman.api.message.Message;
import io.dragoman.api.session.ConsumerOptions;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.LongRange;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MappingTest {
    private static final String START = "MESSAGE\ndestination:/queue/q\nsubscription:s\n";

    static Message.Builder message() {
        return Message.to(Address.queue("q")).body(Body.text("x"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            k:v                                                       | TEXT  | false
            content-type:image/png                                    | TEXT  | false
            content-length:1                                          | BYTES | true
            content-length:1 content-type:image/png                   | BYTES | false
            content-length:1 content-type:application/json            | TEXT  | false
            content-length:1 content-type:text/plain;charset=utf-8    | TEXT  | false
            content-length:1 amq-msg-type:text                        | TEXT  | false
            content-type:text/plain amq-msg-type:bytes                | BYTES | false
            """)
    void theHeadersSayTheKindOfBodyAndAStompReceiverSeesThem(String headers, Body.Kind kind, boolean untyped) {
        Message message = read(headers.replace(' ', '\n') + "\n");

        assertThat(message.body().kind()).isEqualTo(kind);
        assertThat(message.body().isUntyped()).isEqualTo(untyped);
        assertThat(written("1.2", message).lines()).contains(headers.split(" "));
    }

    @Test
    void aKindThatTheUsualRuleWouldMistakeIsStated() {
        Message bytes = message()
                .body(Body.bytes(Bytes.utf8("x")))
                .contentType("text/plain")
                .build();

        assertThat(written("1.2", message().body(Body.text("a\0b")).build()))
                .endsWith("\ncontent-length:3\namq-msg-type:text\n\na\0b\0");
        assertThat(written("1.2", bytes)).endsWith("\ncontent-length:1\namq-msg-type:bytes\n\nx\0");
        assertThat(written("1.2", message().build())).doesNotContain("content-length", "amq-msg-type");
    }

    @Test
    void overWebSocketOnlyBytesAreBinary() {
        Dialogue host = Dialogue.subscribed("1.2", "receipt:1\n")
                .deliver(message().body(Body.EMPTY).build())
                .deliver(message().body(Body.list(List.of(1))).build());

        assertThat(host.frameEnds).containsExactly(true, false, true);
    }

    @Test
    void headersOfTheFrameDoNotTravel() {
        Message message = read("receipt:1\nmessage-id:m\nsubscription:s\nack:1\nredelivered:true\nid:mine\n");

        assertThat(message.id()).isNull();
        assertThat(message.properties()).containsExactly(untyped("id", "mine"));
    }

    @Test
    void aTimestampIsTheSendersOrNowAndOneThatIsNoTimeStaysAProperty() {
        assertThat(read("").createdAt()).isEqualTo(Dialogue.NOW);
        assertThat(read("timestamp:1700000000000\n").createdAt()).isEqualTo(1_700_000_000_000L);
        assertThat(written("1.2", read("timestamp:noon\n"))).contains("\ntimestamp:noon\n");
    }

    @Property(seed = "61613")
    void anyTimeIsWrittenInDecimal(@ForAll @LongRange(min = 0) long time) {
        assertThat(written("1.2", message().expiresAt(time).build())).contains("\nexpires:" + time + "\n");
    }

    @Test
    void aDelayCountsFromNowAndCannotOverflow() {
        assertThat(read("AMQ_SCHEDULED_DELAY:250\n").notBefore()).isEqualTo(Dialogue.NOW + 250);
        assertThat(read("AMQ_SCHEDULED_DELAY:" + Long.MAX_VALUE + "\n").notBefore())
                .isEqualTo(Long.MAX_VALUE);
    }

    @Test
    void aPropertyCannotPoseAsAHeaderButMayFillAnEmptyField() {
        Message message = message()
                .id(new Identifier("m"))
                .subject("order")
                .properties(List.of(
                        typed("content-length", 0),
                        typed("ack", 7),
                        untyped("destination", "/queue/other"),
                        untyped("type", "alarm"),
                        untyped("priority", "high")))
                .build();

        assertThat(written("1.2", message))
                .isEqualTo(START + "message-id:m\ntype:order\npriority:high\nexpires:0\n\nx\0");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            1.0 | a\\cb:1\\nforged:\\r\\!
            1.1 | a\\cb:1\\nforged\\c<CR>\\\\!
            1.2 | a\\cb:1\\nforged\\c\\r\\\\!
            """)
    void eachVersionHasItsOwnEscapes(String version, String line) {
        Message message =
                message().properties(List.of(untyped("a:b", "1\nforged:\r\\!"))).build();

        assertThat(written(version, message)).contains("\n" + line.replace("<CR>", "\r") + "\n");
    }

    @Property(seed = "61613")
    void anyPropertyIsOneHeaderAndFromVersion11ReadsBackUnchanged(
            @ForAll @StringLength(min = 1, max = 6) @Chars({':', '\n', '\r', '\\', 'n', ' ', '温'}) String name,
            @ForAll @StringLength(max = 6) @Chars({':', '\n', '\r', '\\', 'n', ' ', '温'}) String value) {
        Message message = message().properties(List.of(untyped(name, value))).build();
        for (String version : List.of("1.0", "1.1", "1.2")) {
            String frame = written(version, message).replaceFirst("MESSAGE", "SEND");

            Message again = Dialogue.connected(version).receive(frame).sent.get(0);

            assertThat(again.body().content().text()).isEqualTo("x");
            assertThat(again.properties()).hasSize(1);
            if (!version.equals("1.0")) {
                assertThat(again.properties()).isEqualTo(message.properties());
            }
        }
    }

    @Test
    void aMessageThatNoFrameCanHoldIsGivenUpAndFreesItsCredit() {
        Dialogue host = Dialogue.subscribed("1.2", "ack:client\nactivemq.prefetchSize:1\n")
                .deliver(message().subject("a\0b").build());

        assertThat(host.written()).isEmpty();
        assertThat(host.requests).containsExactly("consume", "allow 1", "UNDELIVERABLE 1", "allow 2");
    }

    @ParameterizedTest
    @CsvSource({"replies, queue://replies", "/user/r, queue:///user/r", "topic://r, topic://r", "/topic/r, topic://r"})
    void aReplyAddressKeepsItsSpelling(String spelling, String address) {
        Message message = read("reply-to:" + spelling + "\n");

        assertThat(message.replyTo()).hasToString(address);
        assertThat(written("1.0", message)).contains("\nreply-to:" + spelling + "\n");
    }

    @Test
    void aNameWithACommaIsShownInASpellingThatCanBeSentTo() {
        assertThat(written("1.0", message().replyTo(Address.topic("a,b")).build()))
                .contains("\nreply-to:topic://a,b\n");
        assertThat(Dialogue.connected("1.0").receive("SEND\ndestination:topic://a,b\n\n\0").sent)
                .map(Message::address)
                .containsExactly(Address.topic("a,b"));
    }

    @Test
    void theHeadersOfASubscriptionBecomeItsOptions() {
        Dialogue host = Dialogue.connected("1.2").receive("""
                SUBSCRIBE
                id:s
                destination:/topic/a.*, b.>,/queue/c
                selector:k = 1
                activemq.exclusive:true
                activemq.priority:-3
                activemq.noLocal:True
                activemq.retroactive:true
                activemq.maximumPendingMessageLimit:10
                activemq.prefetchSize:0

                \0""");

        assertThat(host.consumerOptions)
                .isEqualTo(ConsumerOptions.of(AddressPattern.parse("topic://a.*"))
                        .withFurtherSources(
                                List.of(AddressPattern.parse("topic://b.>"), AddressPattern.parse("queue://c")))
                        .withSelector("k = 1")
                        .withExclusive(true)
                        .withPriority(-3)
                        .withNoLocal(true)
                        .withRetained(true)
                        .withPendingLimit(10));
        assertThat(host.requests).containsExactly("consume", "allow 1");
    }

    private static Message read(String headers) {
        return Dialogue.connected("1.2")
                .receive("SEND\ndestination:/queue/q\n" + headers + "\nx\0")
                .sent
                .get(0);
    }

    private static String written(String version, Message message) {
        return Dialogue.subscribed(version, "").deliver(message).written();
    }
}
