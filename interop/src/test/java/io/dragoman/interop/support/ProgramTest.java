package io.dragoman.interop.support;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;

class ProgramTest {
    @Test
    void reportsTheExitCodeAndBothStreams() {
        Program.Result result = Program.start("sh", "-c", "cat; echo trouble >&2; exit 3")
                .input("given")
                .awaitExit();

        assertThat(result.exitCode()).isEqualTo(3);
        assertThat(result.stdout()).isEqualTo("given");
        assertThatThrownBy(result::succeeded).hasMessageContaining("trouble");
    }

    @Test
    void aMissingProgramFailsTheTest() {
        assertThatThrownBy(() -> Program.run("no-such-program"))
                .isInstanceOf(AssertionError.class)
                .hasMessageContaining("cannot run no-such-program");
    }

    @Test
    void closingLeavesNoProcess() {
        Program program = Program.start("sh", "-c", "echo started; exec cat").awaitOutput("started");

        program.close();

        assertThat(ProcessHandle.of(program.pid())).isEmpty();
    }
}
