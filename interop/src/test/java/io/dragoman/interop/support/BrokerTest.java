package io.dragoman.interop.support;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BrokerTest {
    @ParameterizedTest
    @ValueSource(strings = {"LEAK: ByteBuf.release() was not called", "\tat some.Type.method(Type.java:1)"})
    void aLeakOrAStackTraceInTheLogFailsTheTest(String line) {
        Broker broker = new Broker().wrapper("sh", "-c", "echo \"$0\"", line).launch();
        broker.awaitExit();

        assertThatThrownBy(broker::close).isInstanceOf(AssertionError.class).hasMessageContaining(line.strip());
    }

    @Test
    void aStartThatFailsShowsWhyAndLeavesNoFolder() {
        Broker broker = new Broker().wrapper("sh", "-c", "echo the reason >&2; exit 1");
        Path folder = broker.folder();

        assertThatThrownBy(broker::start).hasMessageContaining("the reason\n");
        assertThat(folder).doesNotExist();
    }
}
