package io.dragoman.kernel.codec;

import static org.assertj.core.api.Assertions.assertThat;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.Assurance;
import io.dragoman.api.message.Body;
import io.dragoman.api.message.Bytes;
import io.dragoman.api.message.Identifier;
import io.dragoman.api.message.Message;
import io.dragoman.api.message.Original;
import io.dragoman.api.message.Property;
import java.math.BigInteger;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class MessageCodecTest {
    private static final List<Object> VALUES = Arrays.asList(
            null,
            true,
            (byte) -3,
            (short) -300,
            Integer.MIN_VALUE,
            Long.MAX_VALUE,
            BigInteger.TWO.pow(63),
            -0.0f,
            Double.NaN,
            "温度 🌡",
            Bytes.wrap(new byte[] {0, -1}),
            new UUID(-1, 2),
            Instant.ofEpochSecond(-5, 7),
            List.of(1, Map.of("k", List.of())));

    @Test
    void everyFieldAndEveryTypeOfValueComesBack() {
        Message message = Message.to(Address.topic("a.b"))
                .body(Body.list(VALUES))
                .properties(Stream.concat(
                                VALUES.stream().map(value -> Property.typed("repeated", value)),
                                Stream.of(Property.untyped("", "7")))
                        .toList())
                .assurance(Assurance.EXACTLY_ONCE)
                .retain(true)
                .priority(9)
                .expiresAt(1)
                .notBefore(2)
                .createdAt(-3)
                .id(new Identifier(-1L))
                .correlation(new Identifier(Bytes.utf8("c")))
                .replyTo(Address.queue("r"))
                .contentType("text/plain")
                .subject("s")
                .group("")
                .original(new Original("format", Bytes.utf8("encoded")))
                .amended(true)
                .build();

        assertSame(roundTrip(List.of(message)).get(0), message);
    }

    @Test
    void variantsShareOneCopyOfABodyThatIsASliceOfTheOriginal() {
        Bytes encoded =
                Bytes.utf8("unused header " + "x".repeat(1000) + " trailer").slice(7, 1015);
        Message first = Message.to(Address.topic("t"))
                .original(new Original("format", encoded))
                .body(Body.bytes(encoded.slice(7, 1000)))
                .build();
        Message second = first.toBuilder()
                .address(Address.queue("q"))
                .body(Body.text(first.body().content()))
                .build();
        ByteWriter out = new ByteWriter();
        MessageCodec.write(out, List.of(first, second));

        assertThat(out.size()).isLessThan(1100);
        List<Message> read = roundTrip(List.of(first, second));
        assertSame(read.get(0), first);
        assertSame(read.get(1), second);
    }

    private static List<Message> roundTrip(List<Message> variants) {
        ByteWriter out = new ByteWriter();
        MessageCodec.write(out, variants);
        return MessageCodec.read(new ByteReader(out.toArray()));
    }

    private static void assertSame(Message actual, Message expected) {
        assertThat(actual)
                .usingRecursiveComparison()
                .withEqualsForType(Bytes::equals, Bytes.class)
                .withEqualsForType(Double::equals, Double.class)
                .isEqualTo(expected);
        assertThat(actual.properties()).isEqualTo(expected.properties());
    }
}
