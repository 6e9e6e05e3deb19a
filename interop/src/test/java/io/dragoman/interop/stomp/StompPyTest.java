package io.dragoman.interop.stomp;

import static org.assertj.core.api.Assertions.assertThat;

import io.dragoman.interop.support.Broker;
import io.dragoman.interop.support.Checkout;
import io.dragoman.interop.support.Program;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** stomp.py, in each version. */
@Tag("system")
class StompPyTest {
    @RegisterExtension
    static final Broker BROKER = new Broker();

    @ParameterizedTest
    @ValueSource(strings = {"1.0", "1.1", "1.2"})
    void itsUsualWorkSucceeds(String version) {
        String printed = Program.python(
                        Checkout.file("interop/src/test/resources/stomp/scenarios.py"),
                        Broker.HOST,
                        BROKER.port(),
                        version)
                .succeeded();

        assertThat(printed.lines())
                .containsExactly(
                        "version " + version,
                        "headers True",
                        "binary True",
                        "acknowledgement c marker",
                        "transaction kept marker",
                        "durable away",
                        "reply pong 17",
                        "error unknown transaction \"none\"");
    }
}
