package io.dragoman.interop.support;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * The packaged broker as a real process, with one listener and the admin port on free loopback ports.
 *
 * <pre>{@code
 * @RegisterExtension static final Broker BROKER = new Broker().config("...");   // one for the class
 * @RegisterExtension final Broker broker = new Broker();                        // one for each test
 * try (Broker broker = new Broker().heap("128m").start()) { ... }
 * }</pre>
 *
 * <p>Settings apply from the next start. Closing fails the test if the log shows a buffer leak or a stack trace.
 */
public final class Broker
        implements AutoCloseable, BeforeAllCallback, AfterAllCallback, BeforeEachCallback, AfterEachCallback {
    public static final String HOST = "127.0.0.1";

    private static final Pattern READY =
            Pattern.compile("Dragoman ready: listening on [^;,]*:(\\d+)[^;]*; admin on [^;]*:(\\d+);");
    private static final Pattern STACK_TRACE = Pattern.compile("(?m)^\\s+at \\S+\\(.*\\)");
    private static final String JAVA_HOME = System.getProperty("java.home");

    private final List<Program> runs = new ArrayList<>();
    private final List<String> jvmOptions = new ArrayList<>();
    private final PortReservation reservation = new PortReservation();
    private List<String> wrapper = List.of();
    private String listenerKeys = "";
    private String tables = "";
    private String heap = "256m";
    private boolean paranoid = true;
    private boolean stackTracesAllowed;
    private boolean countsFloods;
    private String launcher = launcher();
    private Path plugins;
    private Path folder;
    private int port;
    private int adminPort;
    private ExtensionContext owner;

    /** Whole TOML tables, after the listener's and the admin port's. */
    public Broker config(String toml) {
        tables = toml;
        return this;
    }

    /** More keys for the listener's table. */
    public Broker listener(String toml) {
        listenerKeys = toml;
        return this;
    }

    /** The value of {@code -Xmx}; 256m unless set. */
    public Broker heap(String size) {
        heap = size;
        return this;
    }

    public Broker jvmOptions(String... options) {
        jvmOptions.addAll(List.of(options));
        return this;
    }

    /** A plugins folder in place of the checkout's. */
    public Broker plugins(Path pluginsFolder) {
        plugins = pluginsFolder;
        return this;
    }

    /** An installation's script in place of the checkout's. */
    public Broker launcher(Path script) {
        launcher = script.toString();
        return this;
    }

    /** A command that is given the broker's command line as further arguments, and must {@code exec} it. */
    public Broker wrapper(String... command) {
        wrapper = List.of(command);
        return this;
    }

    /** For tests that move many messages: following every buffer makes the broker many times slower. */
    public Broker withoutLeakDetection() {
        paranoid = false;
        return this;
    }

    /** Turns floods in the log into counts, as a broker does by default. Other tests need to see each line. */
    public Broker countingFloods() {
        countsFloods = true;
        return this;
    }

    /** For tests that provoke a fault which is rightly logged with its trace. */
    public Broker allowStackTraces() {
        stackTracesAllowed = true;
        return this;
    }

    /** Starts it and waits until it is ready. A later start has the same ports and data. */
    public Broker start() {
        return launch().awaitReady();
    }

    /** Waits until the process that was launched listens. */
    public Broker awaitReady() {
        try {
            Matcher ready = READY.matcher(latest().awaitOutput("; protocols:").stdout());
            assertThat(ready.find()).as("the ready line in:%n%s", log()).isTrue();
            port = Integer.parseInt(ready.group(1));
            adminPort = Integer.parseInt(ready.group(2));
            return this;
        } catch (RuntimeException | AssertionError notReady) {
            discard();
            throw notReady;
        }
    }

    /** Starts it without waiting, for a start that is meant to fail. */
    public Broker launch() {
        assertThat(isRunning()).as("the broker is already running").isFalse();
        List<String> command = new ArrayList<>(wrapper);
        command.addAll(List.of(launcher, "run", "--config", writeConfig(), "--data", data().toString()));
        if (!countsFloods) {
            command.add("--log-floods");
        }
        if (plugins != null) {
            command.addAll(List.of("--plugins", plugins.toString()));
        }
        String leakDetection = paranoid ? "paranoid" : "disabled";
        ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
        builder.environment()
                .putAll(environment("-Xmx" + heap + " -Dio.netty.leakDetection.level=" + leakDetection + " "
                        + String.join(" ", jvmOptions)));
        runs.add(new Program(builder));
        EveryTest.watch(this);
        return this;
    }

    /** Sends SIGKILL and waits until it is gone. */
    public void kill() {
        latest().close();
        awaitExit();
    }

    /** Sends SIGKILL, and starts it again. */
    public void killAndRestart() {
        kill();
        start();
    }

    /** Sends SIGTERM, waits, and gives the exit code. */
    public int stop() {
        latest().terminate();
        return awaitExit();
    }

    /** Waits for it to end by itself, and gives the exit code. */
    public int awaitExit() {
        int exitCode = latest().awaitExit().exitCode();
        reservation.hold(port);
        reservation.hold(adminPort);
        return exitCode;
    }

    public boolean isRunning() {
        return !runs.isEmpty() && latest().isRunning();
    }

    /** The port of the listener, which serves every protocol. */
    public int port() {
        return port;
    }

    /** The port of any listener, counted from 0 in the configuration's order. It may change with a restart. */
    public int port(int listener) {
        String line = latest().stdout()
                .lines()
                .filter(READY.asPredicate())
                .findFirst()
                .orElseThrow();
        String address = line.split(";")[0].split(",")[listener];
        return Integer.parseInt(address.substring(address.lastIndexOf(':') + 1));
    }

    public int adminPort() {
        return adminPort;
    }

    public long pid() {
        return latest().pid();
    }

    /** Its data folder. */
    public Path data() {
        return folder().resolve("data");
    }

    /** A temporary folder that holds its configuration and data, and goes when it is closed. */
    public Path folder() {
        try {
            folder = folder == null ? Files.createTempDirectory("dragoman") : folder;
            return folder;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** All that it has printed on either stream, over all its starts. */
    public String log() {
        return runs.stream().map(Program::stdout).collect(Collectors.joining());
    }

    /** Waits until it has printed the text since its latest start. */
    public void awaitLog(String text) {
        latest().awaitOutput(text);
    }

    /** The JSON at a path of the admin port, such as {@code /api/v1/queues/orders}. It must answer 200. */
    public JsonNode admin(String path) {
        return Http.json(http("GET", path));
    }

    /** Any answer of the admin port. Headers come as name, value, name, value. */
    public HttpResponse<String> http(String method, String path, String... headers) {
        return Http.send(method, "http://" + HOST + ":" + adminPort + path, headers);
    }

    /** A raw connection to the listener. */
    public RawSocket socket() {
        return new RawSocket(port);
    }

    /** Runs {@code bin/dragoman} with these arguments to its end. */
    public static Program.Result command(Object... arguments) {
        return startCommand(arguments).input("").awaitExit();
    }

    /** Starts {@code bin/dragoman} with these arguments in the background. */
    public static Program startCommand(Object... arguments) {
        return Program.start(
                environment("-Xmx256m"),
                Stream.concat(Stream.of(launcher()), Stream.of(arguments)).toArray());
    }

    @Override
    public void close() {
        try {
            if (paranoid && port != 0 && isRunning()) {
                bringLeaksToLight();
            }
        } finally {
            discard();
        }
        assertThat(log()).as("the broker's log").doesNotContain("LEAK:");
        if (!stackTracesAllowed) {
            assertThat(log()).as("the broker's log").doesNotContainPattern(STACK_TRACE);
        }
    }

    @Override
    public void beforeAll(ExtensionContext context) {
        beforeEach(context);
    }

    @Override
    public void beforeEach(ExtensionContext context) {
        if (owner == null) {
            owner = context;
            start();
        }
    }

    @Override
    public void afterEach(ExtensionContext context) {
        if (context.equals(owner)) {
            owner = null;
            close();
        }
    }

    @Override
    public void afterAll(ExtensionContext context) {
        afterEach(context);
    }

    /** Netty reports a leak only once the buffer has been collected and it allocates another. */
    private void bringLeaksToLight() {
        Program.run(Path.of(JAVA_HOME, "bin", "jcmd"), pid(), "GC.run").succeeded();
        try (RawSocket socket = socket()) {
            socket.sendText("not a protocol, only a reason to allocate a buffer\n");
            socket.shutdownOutput();
            socket.awaitClose();
        }
        stop();
    }

    private void discard() {
        runs.forEach(Program::close);
        reservation.release();
        if (folder != null) {
            deleteTree(folder);
            folder = null;
        }
    }

    static void deleteTree(Path root) {
        try (Stream<Path> paths = Files.walk(root)) {
            for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(path);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Writes the configuration that its next start would have, and gives the file's path. */
    public String writeConfig() {
        String toml = "[[listener]]\nbind = \"%s:%d\"\n%s\n[admin]\nbind = \"%s:%d\"\n%s\n"
                .formatted(HOST, port, listenerKeys, HOST, adminPort, tables);
        try {
            return Files.writeString(folder().resolve("dragoman.toml"), toml).toString();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Program latest() {
        return runs.get(runs.size() - 1);
    }

    private static String launcher() {
        return Checkout.file("bin/dragoman").toString();
    }

    private static Map<String, String> environment(String javaOptions) {
        // On two cores, the optimising compiler would take longer than most tests.
        String options = "-XX:TieredStopAtLevel=1 " + javaOptions;
        return Map.of("DRAGOMAN_SKIP_BUILD", "1", "JAVA_HOME", JAVA_HOME, "JAVA_OPTS", options);
    }
}
