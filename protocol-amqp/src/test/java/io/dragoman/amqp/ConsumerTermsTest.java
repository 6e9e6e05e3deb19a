package io.dragoman.amqp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.AddressPattern;
import io.dragoman.api.session.ConsumerOptions;
import java.util.Map;
import org.apache.qpid.proton.amqp.Symbol;
import org.apache.qpid.proton.amqp.UnsignedByte;
import org.apache.qpid.proton.amqp.transport.Attach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConsumerTermsTest {
    private static final ConsumerOptions PLAIN = ConsumerOptions.of(AddressPattern.parse("queue://q"));

    @ParameterizedTest
    @CsvSource({
        "q?consumer-priority=-3, q, -3, false, -1",
        "q?consumer.prefetchSize=1&consumer.priority=7&consumer.exclusive=true, q, 7, true, -1",
        "q?last-value=true&exclusive=TRUE, q, 0, true, -1",
        "q?consumer.maximumPendingMessageLimit=5, q, 0, false, 5",
        "q?consumer.maximumPendingMessageLimit=0, q, 0, false, -1",
        "why?, why?, 0, false, -1",
        "q?priority=1, q?priority=1, 0, false, -1",
        "why??consumer.priority=1, why?, 1, false, -1"
    })
    void optionsAreNoPartOfTheName(String address, String name, int priority, boolean exclusive, int pendingLimit) {
        assertThat(Addresses.parse(address, Address.Kind.QUEUE)).isEqualTo(Address.queue(name));
        assertThat(ConsumerTerms.withThoseOf(address, PLAIN))
                .isEqualTo(PLAIN.withPriority(priority).withExclusive(exclusive).withPendingLimit(pendingLimit));
    }

    @Test
    void linkPropertiesMayHaveAnyTypeOfNumber() {
        Attach attach = new Attach();
        attach.setProperties(Map.of(
                Symbol.valueOf("priority"),
                UnsignedByte.valueOf((byte) 200),
                Symbol.valueOf("exclusive"),
                true,
                Symbol.valueOf("pending-limit"),
                0L,
                Symbol.valueOf("other"),
                "ignored"));

        assertThat(ConsumerTerms.withThoseOf(attach, PLAIN))
                .isEqualTo(PLAIN.withPriority(200).withExclusive(true).withPendingLimit(0));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            q?consumer-priority=high | consumer-priority must be a whole number, not "high"
            q?consumer.exclusive=yes | consumer.exclusive must be true or false, not "yes"
            """)
    void aBadValueIsNamed(String address, String description) {
        assertThatThrownBy(() -> ConsumerTerms.withThoseOf(address, PLAIN)).hasMessage(description);
    }
}
