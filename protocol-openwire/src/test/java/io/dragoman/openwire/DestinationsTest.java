package io.dragoman.openwire;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.dragoman.api.message.Address;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.apache.activemq.command.ActiveMQQueue;
import org.apache.activemq.command.ActiveMQTempTopic;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DestinationsTest {
    @Property(seed = "1")
    void everyAddressIsReadBackFromItsSpelling(@ForAll("names") String name, @ForAll Address.Kind kind) {
        Address address = new Address(kind, name);
        assertThat(Destinations.addresses(Destinations.spell(address))).containsExactly(address);
    }

    @Provide
    Arbitrary<String> names() {
        return Arbitraries.of(
                        "a", ".", ",", "?", "%", " ", "\n", "2C", "25", "20", "0A", "*", "$temp.", "queue://", "ü")
                .list()
                .ofMinSize(1)
                .ofMaxSize(6)
                .map(pieces -> String.join("", pieces));
    }

    @ParameterizedTest
    @ValueSource(strings = {"orders.eu", "50% off", "a%20b", "a b", "fw.1/2.x"})
    void anOrdinaryNameIsTheSameInEveryProtocol(String name) {
        assertThat(Destinations.addresses(new ActiveMQQueue(name))).containsExactly(Address.queue(name));
        assertThat(Destinations.spell(Address.queue(name))).isEqualTo(new ActiveMQQueue(name));
    }

    @Test
    void aTemporaryNameIsNeverAPattern() {
        assertThat(Destinations.pattern(new ActiveMQTempTopic("a.>")).exactAddress())
                .isEqualTo(Address.topic("$temp.a.>"));
    }

    @Test
    void aCompositeNeedsAPart() {
        assertThatThrownBy(() -> Destinations.addresses(new ActiveMQQueue(","))).isInstanceOf(Fault.class);
    }
}
