package io.dragoman.mqtt;

import static io.dragoman.mqtt.Dialogue.CONNECT_3;
import static io.dragoman.mqtt.Dialogue.CONNECT_5;
import static org.assertj.core.api.Assertions.assertThat;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.Body;
import io.dragoman.api.message.Bytes;
import io.dragoman.api.message.Identifier;
import io.dragoman.api.message.Message;
import io.dragoman.api.message.Property;
import io.dragoman.api.session.Settlement;
import io.dragoman.testing.host.FakeDelivery;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class MappingTest {
    private static final Address TOPIC = Address.topic("t");

    private final Dialogue host = Dialogue.connected(CONNECT_5);

    @net.jqwik.api.Property(seed = "1883", tries = 3000)
    void aPublishComesOutAsItWentIn(@ForAll("publishes") String publish) {
        host.deliver(new FakeDelivery(published(publish), 7));
        host.expect(publish);
    }

    @Test
    void propertiesBecomeTheNeutralFields() {
        Message message = published("33 ('a/b' 0001 (01 01 02 0000000a 03 'text/csv' 08 '$queue/r/1' 09 0002 00ff"
                + "26 'k' '2' 26 'dragoman_priority' '7' 26 'JMSXGroupID' 'g' 26 'k' '1') <1,2>)");

        assertThat(message.address()).isEqualTo(Address.topic("a.b"));
        assertThat(message.persistent() && message.retain()).isTrue();
        assertThat(message.body().kind()).isEqualTo(Body.Kind.TEXT);
        assertThat(message.expiresAt()).isEqualTo(host.now + 10_000);
        assertThat(message.contentType()).isEqualTo("text/csv");
        assertThat(message.replyTo()).isEqualTo(Address.queue("r.1"));
        assertThat(message.correlation()).isEqualTo(new Identifier(Bytes.wrap(new byte[] {0, -1})));
        assertThat(message.priority()).isEqualTo(7);
        assertThat(message.group()).isEqualTo("g");
        assertThat(message.properties()).containsExactly(Property.untyped("k", "2"), Property.untyped("k", "1"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
                    () <x>                         | BYTES | false
                    (26 'k' 'v' 03 'a/b') <x>      | BYTES | false
                    (01 01) <x>                    | TEXT  | false
                    (01 01) ff                     | BYTES | true
                    (01 00) <x>                    | BYTES | true
                    (03 'application/json') <1>    | TEXT  | true
                    (03 'application/json') ff     | BYTES | false
                    """)
    void anOriginalIsKeptOnlyWhereTheFieldsFallShort(String rest, Body.Kind kind, boolean original) {
        Message message = published("30 ('t' " + rest + ")");
        assertThat(message.body().kind()).isEqualTo(kind);
        assertThat(message.original() != null).isEqualTo(original);
    }

    @Test
    void mqtt3CarriesThePayloadAlone() {
        Dialogue old = Dialogue.connected(CONNECT_3);
        Message message = old.receive("30 ('t' <text>)").sent.get(0);
        assertThat(message.body().kind()).isEqualTo(Body.Kind.BYTES);
        assertThat(message.original()).isNull();

        old.deliver(
                new FakeDelivery(message.toBuilder().contentType("no\0carry").build(), 0));
        old.expect("30 ('t' <text>)");
    }

    @Test
    void whatARouteAmendsShowsAndTheRestKeepsItsOrder() {
        Message.Builder routed = published(
                        "30 ('t' (26 'device' 'old' 26 'a' '1' 26 'JMSXGroupID' 'g' 26 'dragoman_priority' '4' 26 'a' '2'))")
                .toBuilder()
                .overrideProperties(List.of(Property.untyped("device", "7")))
                .amended(true);
        host.deliver(new FakeDelivery(routed.build(), 0));
        host.expect("30 ('t' (26 'a' '1' 26 'JMSXGroupID' 'g' 26 'dragoman_priority' '4' 26 'a' '2' 26 'device' '7'))");

        host.deliver(new FakeDelivery(routed.group("h").contentType("a/b").build(), 0));
        host.expect("30 ('t' (03 'a/b' 26 'a' '1' 26 'dragoman_priority' '4' 26 'a' '2' 26 'device' '7'"
                + "26 'JMSXGroupID' 'h'))");
    }

    @Test
    void aRouteThatMakesTheBodyTextShowsInThePayloadFormat() {
        Message message = published("30 ('t' (26 'JMSXGroupID' 'g') <1>)");
        Message.Builder routed = message.toBuilder().contentType("text/plain").body(Body.text("1"));
        host.deliver(new FakeDelivery(routed.amended(true).build(), 0));
        host.expect("30 ('t' (01 01 03 'text/plain' 26 'JMSXGroupID' 'g') <1>)");
    }

    @Test
    void anotherProtocolsValuesBecomeTheirUsualText() {
        Message message = Message.to(Address.queue("a.b"))
                .body(Body.map(Map.of("n", List.of(1, true))))
                .properties(List.of(Property.typed("count", 3L), Property.typed("JMSXGroupID", "stale")))
                .correlation(new Identifier(7L))
                .priority(9)
                .group("g")
                .build();
        host.deliver(new FakeDelivery(message, 0));
        host.expect("30 ('$queue/a/b' (01 01 09 'ID:NUMBER:7' 26 'count' '3' 26 'dragoman_priority' '9'"
                + "26 'JMSXGroupID' 'g') <{\"n\":[1,true]}>)");
    }

    @ParameterizedTest
    @CsvSource({"999, 0000000a", "1000, 00000009", "9999, 00000001", "10000, 00000000", "99999, 00000000"})
    void theReceiverSeesTheTimeThatIsLeft(long waitedMillis, String seconds) {
        Message message = published("30 ('t' (02 0000000a))");
        host.now += waitedMillis;
        host.deliver(new FakeDelivery(message, 0));
        host.expect("30 ('t' (02 " + seconds + "))");
    }

    @ParameterizedTest
    @MethodSource
    void whatMqttCannotCarryIsUndeliverableAndLeavesNoBytes(Message.Builder message) {
        FakeDelivery delivery =
                host.deliver(new FakeDelivery(message.persistent(true).build(), 1));
        assertThat(delivery.settlement.outcome()).isEqualTo(Settlement.Outcome.UNDELIVERABLE);
        assertThat(delivery.settlement.reason()).contains("MQTT");
        host.expect("");
    }

    static Stream<Message.Builder> whatMqttCannotCarryIsUndeliverableAndLeavesNoBytes() {
        String tooLong = "x".repeat(65_536);
        return Stream.of(
                Message.to(Address.topic("a.+")),
                Message.to(TOPIC).replyTo(Address.queue("#")),
                Message.to(TOPIC).contentType(tooLong),
                Message.to(TOPIC).correlation(new Identifier(tooLong)),
                Message.to(TOPIC).group("\udc00"),
                Message.to(TOPIC).properties(List.of(Property.typed("k", tooLong))),
                Message.to(TOPIC).properties(List.of(Property.typed("k", "two\nlines"))),
                Message.to(TOPIC).properties(List.of(Property.typed("k\0", 1))));
    }

    /** Properties come in the order in which the plugin writes them, which the specification leaves free. */
    @Provide
    Arbitrary<String> publishes() {
        Arbitrary<String> userProperty = Combinators.combine(
                        Arbitraries.of("", "k", "é", "JMSXGroupID", "dragoman_priority"),
                        Arbitraries.of("", "4", "7", "12", "high", "\ufeff🌡"))
                .as("26 '%s' '%s'"::formatted);
        return Combinators.combine(
                        Arbitraries.of("30 ('a/b'", "32 ('/1.2/*' 0007", "34 ('$queue/q' 0007"),
                        Arbitraries.of("", "01 00", "01 01"),
                        Arbitraries.of("", "02 00000000", "02 00000001", "02 ffffffff"),
                        Arbitraries.of("", "03 ''", "03 'text/plain'", "03 'image/png'"),
                        Arbitraries.of("", "08 'r/1.2'", "08 '$queue/r'"),
                        Arbitraries.of("", "09 ''", "09 0002 00ff", "09 'id'", "09 'ID:NUMBER:7'", "09 'ID:TEXT:x'"),
                        userProperty.list().ofMaxSize(6).map(list -> String.join(" ", list)),
                        Arbitraries.of("", "<text>", "c328", "<" + "x".repeat(20_000) + ">"))
                .as("%s (%s %s %s %s %s %s) %s)"::formatted);
    }

    private Message published(String publish) {
        host.receive(publish).answerAll().written();
        return host.sent.get(host.sent.size() - 1);
    }
}
