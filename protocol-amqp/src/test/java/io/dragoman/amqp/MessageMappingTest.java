package io.dragoman.amqp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.Body;
import io.dragoman.api.message.Bytes;
import io.dragoman.api.message.Identifier;
import io.dragoman.api.message.Message;
import io.dragoman.api.message.Original;
import io.dragoman.api.message.Property;
import io.dragoman.api.protocol.ProtocolLimits;
import io.dragoman.testing.host.FakeDelivery;
import java.nio.ByteBuffer;
import java.util.Date;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.apache.qpid.proton.amqp.Binary;
import org.apache.qpid.proton.amqp.Symbol;
import org.apache.qpid.proton.amqp.UnsignedByte;
import org.apache.qpid.proton.amqp.UnsignedInteger;
import org.apache.qpid.proton.amqp.UnsignedLong;
import org.apache.qpid.proton.amqp.UnsignedShort;
import org.apache.qpid.proton.amqp.messaging.AmqpValue;
import org.apache.qpid.proton.amqp.messaging.ApplicationProperties;
import org.apache.qpid.proton.amqp.messaging.DeliveryAnnotations;
import org.apache.qpid.proton.amqp.messaging.Footer;
import org.apache.qpid.proton.amqp.messaging.Header;
import org.apache.qpid.proton.amqp.messaging.MessageAnnotations;
import org.apache.qpid.proton.amqp.messaging.Properties;
import org.apache.qpid.proton.amqp.transport.AmqpError;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MessageMappingTest {
    private static final long NOW = 1_000_000;
    private static final Address QUEUE = Address.queue("q");

    @Test
    void allButTheHeaderAndDeliveryAnnotationsComeBackByteForByte() {
        Header header = new Header();
        header.setDurable(true);
        header.setPriority(UnsignedByte.valueOf((byte) 200));
        header.setTtl(Encoded.uint(5000));
        header.setDeliveryCount(Encoded.uint(77));
        byte[] kept = Encoded.of(
                new MessageAnnotations(Map.of(Symbol.valueOf("x-opt-a"), 1)),
                Encoded.hex("00 a3 14" + HexFormat.of().formatHex("amqp:properties:list".getBytes(UTF_8)) + "45"),
                Encoded.hex("00 80 0000000000000077 b1 00000001 78"),
                new Footer(Map.of(Symbol.valueOf("x-sum"), 2)));
        Message message = decode(header, new DeliveryAnnotations(Map.of(Symbol.valueOf("x-hop"), 1)), kept);

        FakeDelivery third = new FakeDelivery(message, 42);
        third.failures = 2;
        byte[] delivered = Encoded.bytesOf(MessageEncoder.encode(message, third, NOW + 1200));
        ByteBuffer rest = ByteBuffer.wrap(delivered);
        header.setTtl(Encoded.uint(3800));
        header.setFirstAcquirer(false);
        header.setDeliveryCount(Encoded.uint(2));
        assertThat(Encoded.next(rest)).usingRecursiveComparison().isEqualTo(header);
        assertThat(rest).isEqualTo(ByteBuffer.wrap(kept));
        assertThat(message.priority()).isEqualTo(9);
    }

    @ParameterizedTest
    @CsvSource({
        "005375 a0 02 6869, BYTES, hi, true",
        "005377 a0 02 6869, BYTES, hi, true",
        "005377 a1 02 6869, TEXT, hi, true",
        "005377 a3 02 6869, TEXT, hi, true",
        "005375 a00168 005375 a00169, BYTES, hi, false",
        "005377 54 07, TEXT, 7, false",
        "005377 40, BYTES, '', false",
        "005370 45, BYTES, '', false",
        "005376 c0020141 005376 c0020140, LIST, '[true,null]', false",
        "005377 c1 06 02 a1016b 5407, MAP, '{\"k\":7}', false"
    })
    void aBodyShowsNoEncodingToOtherProtocols(String hex, Body.Kind kind, String content, boolean shared) {
        Message message = decode(Encoded.hex(hex));

        assertThat(message.body().kind()).isEqualTo(kind);
        assertThat(message.body().content().text()).isEqualTo(content);
        assertThat(message.body().content().isSliceOf(message.original().bytes()))
                .isEqualTo(shared);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "a10178",
                "005379 45",
                "005377 40 005370 45",
                "005377 40 005377 40",
                "005375 a000 005376 45",
                "005370 a10178",
                "005375 a10178",
                "005374 c1 03 02 41 41",
                "005373 c0 05 04 40404041",
                "005372 45"
            })
    void aMalformedMessageIsADecodeError(String hex) {
        assertThatThrownBy(() -> decode(Encoded.hex(hex)))
                .isInstanceOfSatisfying(
                        Fault.class,
                        fault -> assertThat((Object) fault.condition()).isEqualTo(AmqpError.DECODE_ERROR));
    }

    @Test
    void thePropertiesBecomeNeutralFields() {
        Properties properties = new Properties();
        properties.setMessageId(UnsignedLong.valueOf(-1L));
        properties.setCorrelationId(7);
        properties.setTo("/topic/a.b");
        properties.setReplyTo("answers");
        properties.setSubject("subject");
        properties.setContentType(Symbol.valueOf("text/csv"));
        properties.setCreationTime(new Date(5));
        properties.setAbsoluteExpiryTime(new Date(NOW + 9));
        properties.setGroupId("group");
        MessageAnnotations annotations = new MessageAnnotations(
                Map.of(Symbol.valueOf("x-opt-jms-reply-to"), (byte) 1, Symbol.valueOf("x-opt-delivery-delay"), 3L));

        assertThat(MessageDecoder.decode(
                        Bytes.wrap(Encoded.of(annotations, properties)),
                        null,
                        NOW,
                        ProtocolLimits.DEFAULT,
                        bytes -> true))
                .returns(Address.topic("a.b"), Message::address)
                .returns(new Identifier(-1L), Message::id)
                .returns(new Identifier("7"), Message::correlation)
                .returns(Address.topic("answers"), Message::replyTo)
                .returns("subject", Message::subject)
                .returns("text/csv", Message::contentType)
                .returns("group", Message::group)
                .returns(5L, Message::createdAt)
                .returns(NOW + 9, Message::expiresAt)
                .returns(NOW + 3, Message::notBefore)
                .returns(false, Message::persistent);
    }

    @Test
    void anotherProtocolsMessageIsTranslated() {
        Message message = Message.to(Address.topic("a.b"))
                .body(Body.text("Grüße"))
                .properties(List.of(
                        Property.untyped("k", "first"),
                        Property.untyped("k", "second"),
                        Property.typed("list", List.of(1))))
                .replyTo(Address.queue("$temp.7"))
                .correlation(new Identifier(7L))
                .contentType("text/plain")
                .group("group")
                .expiresAt(NOW + 10)
                .notBefore(NOW - 1)
                .original(new Original("other", Bytes.utf8("not AMQP")))
                .build();

        var delivered = deliver(message);
        assertThat(((AmqpValue) delivered.getBody()).getValue()).isEqualTo("Grüße");
        assertThat(delivered.getApplicationProperties().getValue()).isEqualTo(Map.of("k", "first", "list", "[1]"));
        assertThat(delivered.getMessageId()).isEqualTo("ID:dragoman:42");
        assertThat(delivered.getCorrelationId()).isEqualTo(UnsignedLong.valueOf(7));
        assertThat(List.of(
                        delivered.getAddress(),
                        delivered.getReplyTo(),
                        delivered.getContentType(),
                        delivered.getGroupId()))
                .containsExactly("topic://a.b", "queue://$temp.7", "text/plain", "group");
        assertThat(List.of(delivered.getTtl(), delivered.getExpiryTime())).containsExactly(10L, NOW + 10);
        assertThat(delivered.isFirstAcquirer()).isTrue();
        assertThat(delivered.getMessageAnnotations().getValue())
                .containsEntry(Symbol.valueOf("x-opt-jms-msg-type"), (byte) 5)
                .containsEntry(Symbol.valueOf("x-opt-jms-dest"), (byte) 1)
                .containsEntry(Symbol.valueOf("x-opt-jms-reply-to"), (byte) 2)
                .containsEntry(Symbol.valueOf("x-opt-delivery-time"), NOW - 1);
    }

    @Test
    void anAmendedMessageKeepsTheSendersTypesAndBody() {
        Properties properties = new Properties();
        properties.setUserId(new Binary(new byte[] {1}));
        properties.setAbsoluteExpiryTime(new Date(5));
        properties.setReplyToGroupId("last");
        Map<String, Object> sent = Map.of("kept", UnsignedShort.valueOf((short) 7), "changed", Symbol.valueOf("old"));
        Message amended =
                decode(properties, new ApplicationProperties(sent), new AmqpValue(Symbol.valueOf("body"))).toBuilder()
                        .overrideProperties(List.of(Property.typed("changed", "new"), Property.typed("added", 1)))
                        .group("group")
                        .contentType("text/plain")
                        .expiresAt(0)
                        .amended(true)
                        .build();

        var delivered = deliver(amended);
        properties.setGroupId("group");
        properties.setContentType(Symbol.valueOf("text/plain"));
        properties.setAbsoluteExpiryTime(null);
        assertThat(delivered.getProperties()).hasToString(properties.toString());
        assertThat(delivered.getApplicationProperties().getValue())
                .isEqualTo(Map.of("kept", UnsignedShort.valueOf((short) 7), "changed", "new", "added", 1));
        assertThat(((AmqpValue) delivered.getBody()).getValue()).isEqualTo(Symbol.valueOf("body"));
    }

    @Test
    void anAmendmentAddsTheSectionsThatAMessageLacked() {
        Message amended = decode(new AmqpValue("x")).toBuilder()
                .properties(List.of(Property.typed("added", true)))
                .group("group")
                .amended(true)
                .build();

        assertThat(deliver(amended).getGroupId()).isEqualTo("group");
        assertThat(deliver(amended).getApplicationProperties().getValue()).isEqualTo(Map.of("added", true));
    }

    @Test
    void theGroupSequenceIsAPropertyElsewhereAndNeverBoth() {
        Properties properties = new Properties();
        properties.setGroupSequence(UnsignedInteger.MAX_VALUE);
        Message sent = decode(properties, new AmqpValue("x"));
        assertThat(sent.properties()).containsExactly(Property.typed("JMSXGroupSeq", -1));

        Message translated = Message.to(QUEUE)
                .properties(List.of(Property.untyped("JMSXGroupSeq", "-1")))
                .build();
        for (Message message :
                List.of(translated, sent.toBuilder().amended(true).build())) {
            assertThat(deliver(message).getProperties().getGroupSequence()).isEqualTo(UnsignedInteger.MAX_VALUE);
            assertThat(deliver(message).getApplicationProperties()).isNull();
        }
    }

    private static Message decode(Object... sections) {
        return MessageDecoder.decode(
                Bytes.wrap(Encoded.of(sections)), QUEUE, NOW, ProtocolLimits.DEFAULT, bytes -> true);
    }

    private static org.apache.qpid.proton.message.Message deliver(Message message) {
        return Encoded.message(Encoded.bytesOf(MessageEncoder.encode(message, new FakeDelivery(message, 42), NOW)));
    }
}
