package io.dragoman.interop.xmpp;

import static org.assertj.core.api.Assertions.assertThat;

import io.dragoman.interop.support.Broker;
import io.dragoman.interop.support.Checkout;
import io.dragoman.interop.support.Program;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("system")
class SlixmppTest {
    @RegisterExtension
    static final Broker BROKER = new Broker();

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            discovery | pubsub.localhost topics.localhost
            last_item | 21 21 deleted
            durable   | 1 2
            queue     | 1 2 acknowledged
            room      | alice bob hello
            chat      | alice@localhost/python hello
            """)
    void python(String scenario, String printed) {
        Path script = Checkout.file("interop/src/test/resources/xmpp/scenarios.py");

        assertThat(Program.python(script, BROKER.port(), scenario).succeeded()).isEqualToIgnoringNewLines(printed);
    }
}
