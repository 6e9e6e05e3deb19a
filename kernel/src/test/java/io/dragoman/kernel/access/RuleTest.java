package io.dragoman.kernel.access;

import static org.assertj.core.api.Assertions.assertThat;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.AddressPattern;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RuleTest {
    private static final List<String> NAMES = words("a", "b", "", "$a");

    @Test
    void aRuleMatchesWhatItsPatternDoesAndCoversNoPatternThatMatchesMore() {
        List<AddressPattern> patterns = Stream.concat(
                        Stream.of(">"), words("a", "*", "$a").stream().flatMap(name -> Stream.of(name, name + ".>")))
                .map(name -> AddressPattern.parse("topic://" + name))
                .toList();
        List<Address> addresses = NAMES.stream().map(Address::topic).toList();
        for (AddressPattern own : patterns) {
            Rule rule = new Rule("r", Set.of(), own);
            assertThat(rule.covers(own, null)).isTrue();
            for (Address address : addresses) {
                assertThat(List.of(rule.matches(address, null), rule.covers(AddressPattern.exactly(address), null)))
                        .as("%s and %s", own, address)
                        .containsOnly(own.matches(address));
            }
            patterns.stream()
                    .filter(wanted -> rule.covers(wanted, null))
                    .forEach(wanted -> assertThat(addresses.stream().filter(wanted::matches))
                            .allMatch(own::matches));
        }
    }

    @ParameterizedTest
    @CsvSource({"a,a", "a.b,a/b", "*,*", ">,>", "+,+", "#,#", "a/b,", "$a,"})
    void aNameIsOneLiteralSegmentOrNone(String user, String segment) {
        Rule rule = new Rule("r", Set.of(), AddressPattern.parse("topic://{user}"));
        List<String> matched = Stream.of("a", "b", "a.b", "a/b", "*", ">", "+", "#", "$a")
                .filter(name -> rule.matches(Address.topic(name), Rule.segmentOf(user)))
                .toList();
        assertThat(matched).isEqualTo(segment == null ? List.of() : List.of(segment));
        assertThat(rule.covers(AddressPattern.parse("topic://*"), Rule.segmentOf(user)))
                .isFalse();
        assertThat(rule.covers(AddressPattern.parse("topic://>"), Rule.segmentOf(user)))
                .isFalse();
    }

    /** Every name of up to three of these segments. */
    private static List<String> words(String... segments) {
        List<String> all = new ArrayList<>();
        for (String first : segments) {
            all.add(first);
            for (String second : segments) {
                all.add(first + "." + second);
                Stream.of(segments).forEach(third -> all.add(first + "." + second + "." + third));
            }
        }
        all.remove("");
        return all;
    }
}
