package io.dragoman.server.cli;

import io.dragoman.server.access.PasswordHash;
import java.io.BufferedReader;
import java.io.Console;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;

/** Makes a user's {@code password_hash}. A password is never an argument, where other users of the machine see it. */
@Command(name = "passwd", description = "Reads a password from the terminal or stdin, and prints its hash.")
final class PasswdCommand implements Callable<Integer> {
    @Option(
            names = "--iterations",
            paramLabel = "COUNT",
            description = "The cost of the hash; ${DEFAULT-VALUE} by default. 1000 is enough for a long random secret.")
    private int iterations = PasswordHash.DEFAULT_ITERATIONS;

    @Override
    public Integer call() throws IOException {
        Console terminal = terminal();
        String password = terminal == null ? readLine() : askTwice(terminal);
        if (password.isEmpty()) {
            throw CommandFailure.mistake("the password is empty");
        }
        try {
            System.out.println(PasswordHash.of(password, iterations));
        } catch (IllegalArgumentException outOfRange) {
            throw CommandFailure.mistake(String.valueOf(outOfRange.getMessage()));
        }
        return ExitCode.OK;
    }

    /** Java 22 to 24 give a console even for a pipe, and tell the difference by a method that Java 17 lacks. */
    private static @Nullable Console terminal() {
        Console console = System.console();
        try {
            return Runtime.version().feature() < 22 || isTerminal(console) ? console : null;
        } catch (ReflectiveOperationException everyLaterJavaHasIt) {
            throw new IllegalStateException(everyLaterJavaHasIt);
        }
    }

    private static boolean isTerminal(@Nullable Console console) throws ReflectiveOperationException {
        return console != null
                && (boolean) Console.class.getMethod("isTerminal").invoke(console);
    }

    private static String readLine() throws IOException {
        String line = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8)).readLine();
        return line == null ? "" : line;
    }

    private static String askTwice(Console terminal) {
        char[] first = terminal.readPassword("Password: ");
        if (first != null && !Arrays.equals(first, terminal.readPassword("Again: "))) {
            throw CommandFailure.mistake("the two passwords differ");
        }
        return first == null ? "" : new String(first);
    }
}
