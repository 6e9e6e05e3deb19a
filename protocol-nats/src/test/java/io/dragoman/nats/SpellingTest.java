package io.dragoman.nats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.Identifier;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Assume;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SpellingTest {
    @ParameterizedTest
    @CsvSource({
        "topic://a.b/1.ü, a.b/1.ü",
        "queue://orders.eu, $queue.orders.eu",
        "topic://living room.100%, living%20room.100%",
        "topic://.a.*.>, %00.a.%2A.%3E",
        "topic://a%20b.%00.a*, a%2520b.%2500.a*",
    })
    void anAddressHasOneSubject(String address, String subject) {
        assertThat(Subjects.spell(Address.parse(address))).isEqualTo(subject);
        assertThat(Subjects.address(subject)).isEqualTo(Address.parse(address));
    }

    @ParameterizedTest
    @CsvSource({"a.>, topic://a, false", "a.>, topic://a.b.c, true", "*.b, topic://a.b, true", "%2A, topic://a, false"})
    void aFinalWildcardStandsForAtLeastOneSegment(String subject, String address, boolean matches) {
        assertThat(Subjects.pattern(subject).matches(Address.parse(address))).isEqualTo(matches);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"a..b", ".a", "a.", "a.*", ">", "$queue.", "%00", "$reply.x", "$reply.!.a", "$reply.eA.$reply.a"
            })
    void aMalformedSubjectIsRefused(String subject) {
        assertThatIllegalArgumentException().isThrownBy(() -> ReplySubject.parse(subject));
    }

    @Test
    void aTopicThatWouldReadAsSomethingElseHasNoSubject() {
        assertThat(Subjects.spell(Address.topic("$queue.a"))).isNull();
        assertThat(Subjects.spell(Address.topic("$reply.a.b"))).isNull();
    }

    @Test
    void aReplySubjectGivesBackItsCorrelationValueInItsType() {
        ReplySubject reply = new ReplySubject(Address.queue("$temp.1"), new Identifier(7L));

        assertThat(ReplySubject.parse(reply.spell())).isEqualTo(reply);
    }

    @Property(seed = "1")
    void everyNameComesBackFromItsSubject(@ForAll("awkward") String name) {
        String subject = Subjects.spell(Address.queue(name));

        assertThat(subject).doesNotContainAnyWhitespaces();
        assertThat(Subjects.address(subject)).isEqualTo(Address.queue(name));
    }

    @Property(seed = "1", maxDiscardRatio = 20)
    void everySubjectComesBackFromItsAddress(@ForAll("awkward") String subject) {
        Assume.that(subject.matches("\\S+") && !("." + subject + ".").matches(".*\\.([*>]|%00)?\\..*"));

        assertThat(Subjects.spell(Subjects.address(subject))).isEqualTo(subject);
    }

    @Property(seed = "1")
    void anyTextFitsIntoAHeader(@ForAll("awkward") String text) {
        assertThat(EncodedWords.forName(text)).matches("[!-9;-~]+");
        assertThat(EncodedWords.decode(EncodedWords.forName(text))).isEqualTo(text);
        assertThat(EncodedWords.decode(EncodedWords.forValue(text).strip())).isEqualTo(text);
    }

    @Provide
    Arbitrary<String> awkward() {
        return Arbitraries.of(
                        "%", "%", "25", "20", "00", "2A", "0A", ".", " ", "\n", "*", ">", "ü", ":", "=?UTF-8?B?", "?=")
                .list()
                .ofMinSize(1)
                .ofMaxSize(6)
                .map(parts -> String.join("", parts));
    }
}
