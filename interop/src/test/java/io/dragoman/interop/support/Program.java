package io.dragoman.interop.support;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** A process that a test started, and what it has printed. It cannot outlive the test's JVM. */
public final class Program implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofSeconds(90);

    private final List<String> command;
    private final Process process;
    private final ByteArrayOutputStream stdout = new ByteArrayOutputStream();
    private final ByteArrayOutputStream stderr = new ByteArrayOutputStream();
    private final CompletableFuture<Void> ended;

    /** How a program ended. */
    public record Result(List<String> command, int exitCode, String stdout, String stderr) {
        /** The standard output, or a failure of the test if the exit code is not 0. */
        public String succeeded() {
            if (exitCode != 0) {
                throw new AssertionError(command + " exited with " + exitCode + ":\n" + stdout + stderr);
            }
            return stdout;
        }
    }

    Program(ProcessBuilder builder) {
        command = List.copyOf(builder.command());
        try {
            process = builder.start();
        } catch (IOException e) {
            throw new AssertionError("cannot run " + command.get(0) + "; .ci/run lists the packages needed", e);
        }
        killWithThisJvm(process);
        ended = CompletableFuture.allOf(
                process.onExit(), collect(process.getInputStream(), stdout), collect(process.getErrorStream(), stderr));
    }

    /** Starts a program in the background. Each argument is its {@code toString()}; no shell is involved. */
    public static Program start(Object... command) {
        return start(Map.of(), command);
    }

    /** Starts a program with these variables added to its environment. */
    public static Program start(Map<String, String> environment, Object... command) {
        ProcessBuilder builder =
                new ProcessBuilder(Arrays.stream(command).map(String::valueOf).toList());
        builder.environment().putAll(environment);
        return new Program(builder);
    }

    /** Runs a program to its end, with nothing on its standard input. */
    public static Result run(Object... command) {
        return start(command).input("").awaitExit();
    }

    /** Runs a script with the system's own Python, which is the one that sees packages such as Proton's. */
    public static Result python(Path script, Object... arguments) {
        List<Object> command = new ArrayList<>(List.of(System.getProperty("python", "/usr/bin/python3"), script));
        command.addAll(List.of(arguments));
        return run(command.toArray());
    }

    /** Compiles one C++ file against Qpid Proton into a folder, and gives the executable. */
    public static Path compileCpp(Path source, Path folder) {
        Path executable = folder.resolve(source.getFileName().toString().replaceFirst("\\.cpp$", ""));
        run("g++", "-std=c++17", "-Wall", "-Werror", source, "-o", executable, "-lqpid-proton-cpp")
                .succeeded();
        return executable;
    }

    /** Writes the whole of its standard input. */
    public Program input(String text) {
        try (OutputStream stdin = process.getOutputStream()) {
            stdin.write(text.getBytes(UTF_8));
            return this;
        } catch (IOException e) {
            throw new UncheckedIOException(command + " did not read its input:\n" + stdout() + stderr(), e);
        }
    }

    public long pid() {
        return process.pid();
    }

    /** False once it has ended and all its output has been collected. */
    public boolean isRunning() {
        return !ended.isDone();
    }

    public String stdout() {
        return stdout.toString(UTF_8);
    }

    public String stderr() {
        return stderr.toString(UTF_8);
    }

    /** Waits until it has printed the text on either stream, and fails if it ends first. */
    public Program awaitOutput(String text) {
        await(command + " to print " + text)
                .atMost(PATIENCE)
                .pollInterval(Duration.ofMillis(20))
                .until(() -> !isRunning() || hasPrinted(text));
        if (!hasPrinted(text)) {
            throw new AssertionError(command + " ended without printing '" + text + "':\n" + stdout() + stderr());
        }
        return this;
    }

    /** Waits for its end. One that does not end is killed and fails the test. */
    public Result awaitExit() {
        try {
            ended.get(PATIENCE.toSeconds(), TimeUnit.SECONDS);
            return new Result(command, process.exitValue(), stdout(), stderr());
        } catch (InterruptedException | ExecutionException | TimeoutException e) {
            close();
            throw new AssertionError(command + " did not end:\n" + stdout() + stderr(), e);
        }
    }

    /** Sends SIGTERM and waits for its end. */
    public Result terminate() {
        // Process.destroy would also close the streams, and lose its last words.
        process.toHandle().destroy();
        return awaitExit();
    }

    /** Sends SIGKILL to it and its children, and waits until it is gone. */
    @Override
    public void close() {
        List<ProcessHandle> children = process.isAlive() ? process.descendants().toList() : List.of();
        process.toHandle().destroyForcibly();
        children.forEach(ProcessHandle::destroyForcibly);
        ended.copy().orTimeout(PATIENCE.toSeconds(), TimeUnit.SECONDS).join();
    }

    private boolean hasPrinted(String text) {
        return stdout().contains(text) || stderr().contains(text);
    }

    /** A shutdown hook would miss a JVM that is killed. The end of a pipe from it is seen however it dies. */
    private static void killWithThisJvm(Process process) {
        try {
            Process guard = new ProcessBuilder("sh", "-c", "read -r line || kill -9 " + process.pid()).start();
            process.onExit().thenRun(guard::destroyForcibly);
        } catch (IOException e) {
            process.destroyForcibly();
            throw new UncheckedIOException(e);
        }
    }

    private static CompletableFuture<Void> collect(InputStream from, OutputStream to) {
        CompletableFuture<Void> done = new CompletableFuture<>();
        Thread reader = new Thread(() -> {
            try (from) {
                from.transferTo(to);
                done.complete(null);
            } catch (IOException e) {
                done.completeExceptionally(e);
            }
        });
        reader.setDaemon(true);
        reader.start();
        return done;
    }
}
