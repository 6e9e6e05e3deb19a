package io.dragoman.mqtt;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.dragoman.api.message.Address;
import io.dragoman.api.protocol.Uncarriable;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SpellingTest {
    private static final List<String> LEVELS = List.of("", "a", "b", ".", "1.2", "*", ">", "$x", "温 🌡");

    @ParameterizedTest
    @CsvSource({
        "sensors/7/temp, topic://sensors.7.temp",
        "fw/1.2/x, topic://fw.1/2.x",
        "/a//, topic://.a..",
        "a/*/>, topic://a.*.>",
        "$queue, topic://$queue",
        "$queue.a, topic://$queue/a",
        "$queue/orders/eu, queue://orders.eu",
        "$queue/$queue/a, queue://$queue.a"
    })
    void aNameAndItsAddressGiveEachOther(String name, String address) {
        assertThat(TopicName.toAddress(name, "it")).isEqualTo(Address.parse(address));
        assertThat(TopicName.of(Address.parse(address), "it").text()).isEqualTo(name);
    }

    @Property(seed = "1883")
    void everyNameComesBackUnchanged(@ForAll("names") String name, @ForAll boolean queue) {
        String published = (queue ? "$queue/" : "") + name;
        assertThat(TopicName.of(TopicName.toAddress(published, "it"), "it").text())
                .isEqualTo(published);
    }

    @Property(seed = "1883", tries = 20_000)
    void aPatternMatchesWhatTheSpecificationSaysItsFilterDoes(
            @ForAll("filters") String filter, @ForAll("names") String name) {
        TopicFilter.checkSyntax(filter);
        assertThat(TopicFilter.parse(filter).pattern().matches(TopicName.toAddress(name, "it")))
                .isEqualTo(matchesLevelByLevel(filter, name));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"topic://a+", "queue://a.#", "topic://a\0", "topic://a\n", "topic://\ud800", "topic://$queue.a"})
    void someAddressesHaveNoName(String address) {
        assertThatThrownBy(() -> TopicName.of(Address.parse(address), "it")).isInstanceOf(Uncarriable.class);
    }

    @Test
    void aNameIsLimitedInBytesNotCharacters() {
        assertThat(TopicName.of(Address.topic("é".repeat(32_767) + "e"), "it").length())
                .isEqualTo(65_535);
        assertThatThrownBy(() -> TopicName.of(Address.topic("é".repeat(32_768)), "it"))
                .hasMessageContaining("65536 bytes");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "a#",
                "#/a",
                "a/#/",
                "a+",
                "+a/b",
                "++",
                "$share/g",
                "$share/g/",
                "$share//a",
                "$share/+/a",
                "$share/g/a#"
            })
    void aMisplacedWildcardOrShareNameIsAViolation(String filter) {
        assertThatThrownBy(() -> TopicFilter.checkSyntax(filter)).isInstanceOf(Violation.class);
    }

    @ParameterizedTest
    @ValueSource(strings = {"$queue/", "$queue/+", "$queue/a/#", "$share/g/$queue/a"})
    void aQueueIsReadByItsWholeName(String filter) {
        TopicFilter.checkSyntax(filter);
        assertThatIllegalArgumentException().isThrownBy(() -> TopicFilter.parse(filter));
    }

    @Test
    void aShareNameIsSplitOff() {
        assertThat(TopicFilter.parse("$share/g.1//a/#"))
                .isEqualTo(new TopicFilter(TopicFilter.parse("/a/#").pattern(), "g.1"));
    }

    @Provide
    Arbitrary<String> names() {
        return joined(Arbitraries.of(LEVELS));
    }

    @Provide
    Arbitrary<String> filters() {
        return joined(Arbitraries.oneOf(Arbitraries.of(LEVELS), Arbitraries.just("+")))
                .flatMap(levels -> Arbitraries.of(levels, levels + "/#", "#"));
    }

    private static Arbitrary<String> joined(Arbitrary<String> level) {
        return level.list().ofMaxSize(3).map(levels -> String.join("/", levels)).filter(text -> !text.isEmpty());
    }

    private static boolean matchesLevelByLevel(String filter, String name) {
        if (name.startsWith("$") && (filter.startsWith("+") || filter.startsWith("#"))) {
            return false;
        }
        String[] wanted = filter.split("/", -1);
        String[] levels = name.split("/", -1);
        for (int i = 0; i < wanted.length; i++) {
            if (wanted[i].equals("#")) {
                return true;
            }
            if (i == levels.length || !(wanted[i].equals("+") || wanted[i].equals(levels[i]))) {
                return false;
            }
        }
        return wanted.length == levels.length;
    }
}
