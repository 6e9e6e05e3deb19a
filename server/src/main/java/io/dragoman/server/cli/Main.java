package io.dragoman.server.cli;

import io.dragoman.server.Dragoman;
import io.dragoman.server.StartupException;
import io.dragoman.server.config.ConfigurationException;
import java.io.IOException;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;

/** The {@code dragoman} command. */
@Command(
        name = "dragoman",
        description = "A message broker that translates between protocols.",
        subcommands = {RunCommand.class, CheckCommand.class},
        synopsisSubcommandLabel = "COMMAND",
        scope = ScopeType.INHERIT,
        mixinStandardHelpOptions = true,
        versionProvider = Main.Version.class,
        exitCodeListHeading = "%nExit codes:%n",
        exitCodeList = {
            "0:Success.",
            "1:A port, folder or disk could not be used.",
            "2:A mistake in the command line or the configuration."
        })
public final class Main {
    private Main() {}

    /** Runs one command and exits with its code. */
    public static void main(String[] arguments) {
        System.exit(new CommandLine(new Main())
                .setExpandAtFiles(false)
                .setExecutionExceptionHandler(Main::explain)
                .execute(arguments));
    }

    /** What is not the program's fault gets one line. Anything else is thrown on, and shows its stack trace. */
    private static int explain(Exception problem, CommandLine command, ParseResult unused) throws Exception {
        String reason = LogLayout.oneLine(String.valueOf(problem.getMessage()));
        if (problem instanceof ConfigurationException) {
            command.getErr().println(reason);
            return ExitCode.USAGE;
        }
        if (problem instanceof StartupException || problem instanceof IOException) {
            command.getErr().println("dragoman: " + reason);
            return ExitCode.SOFTWARE;
        }
        throw problem;
    }

    static final class Version implements CommandLine.IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {"Dragoman " + Dragoman.version()};
        }
    }
}
