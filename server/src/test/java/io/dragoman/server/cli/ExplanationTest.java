package io.dragoman.server.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.dragoman.api.message.Address;
import io.dragoman.server.config.Configuration;
import java.io.ByteArrayOutputStream;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ExplanationTest {
    private static final String TOML = """
            [[route]]
            from = "topic://in.{device}"
            to = ["queue://alarms", "queue://both"]
            selector = "level > 3"
            [[route]]
            from = "topic://in.{device}"
            to = ["queue://device.{device}", "queue://both"]
            mode = "move"
            [[route]]
            from = "queue://both"
            to = "topic://audit"
            [[policy]]
            match = "topic://>"
            pending_limit = 5
            spool_limit = "2MB"
            [[policy]]
            match = "topic://audit"
            pending_limit_multiplier = 2.5
            """;

    @Test
    void eachDestinationSaysHowSurelyItIsReached() {
        assertThat(explain("topic://in.7").lines().filter(line -> line.matches("\\w+://.*")))
                .containsExactly(
                        "topic://in.7 does not get the message, for a route moves it on",
                        "queue://alarms gets the message or not, as selectors decide",
                        "queue://both gets the message",
                        "topic://audit gets the message",
                        "queue://device.7 gets the message");
    }

    @Test
    void eachKeyNamesThePolicyThatWins() {
        assertThat(explain("topic://audit"))
                .contains("pending_limit_multiplier = 2.5, from topic://audit", "spool_limit = 2MB, from topic://>")
                .doesNotContain("pending_limit = 5");
    }

    private static String explain(String address) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        new Explanation(Address.parse(address), Configuration.parse(TOML, Map.of()), List.of())
                .print(new Printer(out, false));
        return out.toString(UTF_8);
    }
}
