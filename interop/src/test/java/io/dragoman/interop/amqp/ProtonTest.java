package io.dragoman.interop.amqp;

import static org.assertj.core.api.Assertions.assertThat;

import io.dragoman.interop.support.Broker;
import io.dragoman.interop.support.Checkout;
import io.dragoman.interop.support.Program;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Qpid Proton's C engine, through its C++ and Python clients. */
@Tag("system")
class ProtonTest {
    private static final Path PROGRAMS = Checkout.file("interop/src/test/resources/amqp");

    @RegisterExtension
    static final Broker BROKER = new Broker();

    @Test
    void cppRequestsAndRepliesThroughADynamicNodeAndTheRelay(@TempDir Path folder) {
        Path program = Program.compileCpp(PROGRAMS.resolve("request_reply.cpp"), folder);

        assertThat(Program.run(program, Broker.HOST + ":" + BROKER.port())
                        .succeeded()
                        .lines())
                .containsExactly("ulong same pong", "uuid same pong", "binary same pong");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            types        | byte ubyte ushort uint ulong float32 char symbol timestamp UUID bytes decimal32 dict
            large        | 3000000 True
            outcomes     | 0 0 1 queue://outcomes
            selector     | blue amqp:invalid-field
            browse       | a a
            durable      | away
            transactions | out kept marker
            """)
    void python(String scenario, String printed) {
        assertThat(Program.python(PROGRAMS.resolve("scenarios.py"), Broker.HOST + ":" + BROKER.port(), scenario)
                        .succeeded())
                .isEqualToIgnoringNewLines(printed);
    }
}
