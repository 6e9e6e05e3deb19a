package io.dragoman.server.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;

/** The short way of reading a command line is picocli's, wherever it is taken. */
class RunCommandTest {
    @Test
    void theUsualLinesTakeIt() {
        assertThat(RunCommand.ifPlain("run")).isNotNull();
        assertThat(RunCommand.ifPlain("run", "--config", "a b.toml", "--data", "d", "--plugins", "p", "--debug"))
                .isNotNull();
    }

    @Test
    void otherCommandsAndHelpDoNot() {
        assertThat(RunCommand.ifPlain()).isNull();
        assertThat(RunCommand.ifPlain("check")).isNull();
        assertThat(RunCommand.ifPlain("run", "--help")).isNull();
    }

    @Property(seed = "12", tries = 400)
    void picocliReadsTheSame(@ForAll("lines") List<String> words) {
        RunCommand plain = RunCommand.ifPlain(
                Stream.concat(Stream.of("run"), words.stream()).toArray(String[]::new));
        if (plain != null) {
            RunCommand parsed = new RunCommand();
            new CommandLine(parsed).setExpandAtFiles(false).parseArgs(words.toArray(String[]::new));
            assertThat(plain)
                    .usingRecursiveComparison()
                    .withComparatorForType(Comparator.<Path>naturalOrder(), Path.class)
                    .isEqualTo(parsed);
        }
    }

    @Provide
    Arbitrary<List<String>> lines() {
        Arbitrary<String> options =
                Arbitraries.of("--config", "--data", "--plugins", "--debug", "--log-floods", "--data=d", "--", "-h");
        Arbitrary<String> values =
                Arbitraries.of("a", "b c", "", "\"q\"", "@file", "${user.home}", "run", "true", "\0");
        return Arbitraries.oneOf(options, values).list().ofMaxSize(5);
    }
}
