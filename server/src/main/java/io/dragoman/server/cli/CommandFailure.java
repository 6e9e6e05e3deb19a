package io.dragoman.server.cli;

import picocli.CommandLine.ExitCode;

/** Ends a command with one line on stderr and the exit code for its kind of trouble. */
final class CommandFailure extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final int exitCode;

    private CommandFailure(int exitCode, String reason) {
        super(reason, null, false, false);
        this.exitCode = exitCode;
    }

    /** The work failed, or the broker refused it. */
    static CommandFailure failed(String reason) {
        return new CommandFailure(ExitCode.SOFTWARE, reason);
    }

    /** The command line, or a file that it names, needs mending. */
    static CommandFailure mistake(String reason) {
        return new CommandFailure(ExitCode.USAGE, reason);
    }

    int exitCode() {
        return exitCode;
    }
}
