package io.dragoman.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;

/** A PostgreSQL server of Debian's package, with a temporary folder and a free loopback port. */
public final class Postgres implements AutoCloseable {
    public static final String USER = "broker";

    private static final Path VERSIONS = Path.of("/usr/lib/postgresql");
    // The server refuses to run as root, so it then runs as the account that the package makes.
    private static final boolean AS_ROOT = System.getProperty("user.name").equals("root");

    private final String password = UUID.randomUUID().toString();
    private final Path programs;
    private final Path folder;
    private final int port;
    private final Process guard;
    private int schemas;

    /** Makes and starts it. */
    public Postgres() {
        try (Stream<Path> versions = Files.list(VERSIONS);
                ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            programs = versions.max(Comparator.naturalOrder()).orElseThrow().resolve("bin");
            port = free.getLocalPort();
            folder = Files.createTempDirectory("postgres");
            Files.writeString(folder.resolve("password"), password);
            if (AS_ROOT) {
                run(List.of("chown", "-R", "postgres", folder.toString()));
            }
            // The end of its input comes however this JVM dies.
            List<String> cleanUp = new ArrayList<>(List.of("sh", "-c", "read -r _; \"$@\"; rm -rf \"$0\""));
            cleanUp.add(folder.toString());
            cleanUp.addAll(command("pg_ctl", "stop", "-sD", "data", "-m", "immediate"));
            guard = new ProcessBuilder(cleanUp).directory(folder.toFile()).start();
            run(command("initdb", "-ND", "data", "-U", USER, "--auth-host=scram-sha-256", "--pwfile=password"));
        } catch (IOException e) {
            throw new AssertionError("cannot set up PostgreSQL; .ci/run lists the packages needed", e);
        }
        start();
    }

    /** Returns once it accepts connections. */
    public void start() {
        String options = "-h 127.0.0.1 -p " + port + " -k " + folder;
        run(command("pg_ctl", "start", "-D", "data", "-l", "log", "-o", options));
    }

    /** Ends it with no warning to its clients and no checkpoint. */
    public void crash() {
        run(command("pg_ctl", "stop", "-D", "data", "-m", "immediate"));
    }

    public String password() {
        return password;
    }

    /** The JDBC URL of a new, empty schema. */
    public String newSchemaUrl() {
        String schema = "schema" + ++schemas;
        execute("CREATE SCHEMA " + schema);
        return "jdbc:postgresql://127.0.0.1:" + port + "/postgres?currentSchema=" + schema;
    }

    public void execute(String... statements) {
        List<String> command = command("psql", "-Xh", folder.toString(), "-p", "" + port, "-U", USER, "postgres");
        for (String statement : statements) {
            command.addAll(List.of("-c", statement));
        }
        run(command);
    }

    @Override
    public void close() {
        try {
            guard.getOutputStream().close();
            guard.onExit().join();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private List<String> command(String program, String... arguments) {
        List<String> command = new ArrayList<>(AS_ROOT ? List.of("runuser", "-u", "postgres", "--") : List.of());
        command.add(programs.resolve(program).toString());
        command.addAll(List.of(arguments));
        return command;
    }

    private void run(List<String> command) {
        try {
            Process process = new ProcessBuilder(command)
                    .directory(folder.toFile())
                    .redirectErrorStream(true)
                    .start();
            String output = new String(process.getInputStream().readAllBytes(), UTF_8);
            if (process.onExit().join().exitValue() != 0) {
                throw new AssertionError(command + " failed:\n" + output);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
