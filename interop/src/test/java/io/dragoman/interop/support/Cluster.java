package io.dragoman.interop.support;

import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * Several {@link Broker}s as the nodes of one cluster, with two partitions and no leak detection unless told otherwise.
 *
 * <pre>{@code
 * @RegisterExtension static final Cluster CLUSTER = new Cluster("a", "b", "c");
 * try (Cluster cluster = new Cluster("a", "b", "c").withCables().start()) { cluster.node("a").kill(); ... }
 * }</pre>
 *
 * <p>Settings apply from a node's next start through this class. One thread uses it.
 */
public final class Cluster implements AutoCloseable, BeforeAllCallback, AfterAllCallback {
    /** For whatever takes elections or the start of a process, on a loaded machine. */
    public static final Duration PATIENCE = Duration.ofMinutes(2);

    private final PortReservation reservation = new PortReservation();
    private final Map<String, Broker> nodes = new TreeMap<>();
    private final Map<String, Integer> ports = new TreeMap<>();
    private final Map<Direction, Cable> cables = new HashMap<>();
    private boolean cabled;
    private String keys = "partitions = 2";
    private String tables = "";

    private record Direction(String from, String to) {}

    public Cluster(String... names) {
        Stream.of(names).forEach(this::add);
    }

    /** The keys of {@code [cluster]} other than {@code node} and {@code members}. */
    public Cluster settings(String toml) {
        keys = toml;
        return this;
    }

    /** Whole TOML tables for every node. */
    public Cluster config(String toml) {
        tables = toml;
        return this;
    }

    /** Sets the heap or the like of the nodes that it has now. */
    public Cluster each(Consumer<Broker> setting) {
        nodes.values().forEach(setting);
        return this;
    }

    /** Leads each node's links to each other node through a {@link Cable}. */
    public Cluster withCables() {
        cabled = true;
        return this;
    }

    /** A further node, not started. The running ones refuse it until they are told its name and {@link #address}. */
    public Broker add(String name) {
        ports.put(name, reservation.holdAny());
        // Several JVMs that optimize at once would leave little of a small machine to the test.
        nodes.put(name, new Broker().withoutLeakDetection().jvmOptions("-XX:+UseSerialGC"));
        return node(name);
    }

    /** Starts the nodes that are not running, all at once, and waits until every node serves. */
    public Cluster start() {
        try {
            List<String> stopped =
                    names().stream().filter(name -> !node(name).isRunning()).toList();
            stopped.forEach(name -> configured(name).launch());
            stopped.forEach(name -> node(name).awaitReady());
            names().forEach(this::awaitServing);
            return this;
        } catch (RuntimeException | AssertionError notReady) {
            nodes.forEach((name, node) -> System.err.println("The log of " + name + ":\n" + node.log()));
            close();
            throw notReady;
        }
    }

    /** Starts one node and waits until it listens, which is before it serves. */
    public Broker start(String name) {
        return configured(name).start();
    }

    /** The node, with the configuration that its next start is to have. */
    public Broker configured(String name) {
        String members = names().stream()
                .map(other -> "%s = \"%s:%d\"".formatted(other, Broker.HOST, portOf(new Direction(name, other))))
                .collect(Collectors.joining(", "));
        return node(name)
                .config("[cluster]\nnode = \"%s\"\nmembers = { %s }\n%s\n%s".formatted(name, members, keys, tables));
    }

    public void awaitServing(String name) {
        await(name + " to serve")
                .atMost(PATIENCE)
                .pollInterval(Duration.ofMillis(100))
                .until(() -> serves(name));
    }

    /** What its {@code /healthz} says. */
    public boolean serves(String name) {
        return node(name).http("GET", "/healthz").statusCode() == 200;
    }

    public List<String> names() {
        return List.copyOf(nodes.keySet());
    }

    public Broker node(String name) {
        return nodes.get(name);
    }

    /** Where it listens for other nodes, as host:port. */
    public String address(String name) {
        return Broker.HOST + ":" + ports.get(name);
    }

    /** Those between this node and any other. */
    public List<Cable> cablesOf(String name) {
        return cables.entrySet().stream()
                .filter(cable ->
                        cable.getKey().from.equals(name) || cable.getKey().to.equals(name))
                .map(Map.Entry::getValue)
                .toList();
    }

    /** The two between these nodes, of which each dials through one. */
    public List<Cable> cablesBetween(String one, String other) {
        return List.of(cables.get(new Direction(one, other)), cables.get(new Direction(other, one)));
    }

    public Collection<Cable> cables() {
        return List.copyOf(cables.values());
    }

    /** Freezes its process, as a long garbage collection or a stalled virtual machine does. */
    public void pause(String name) {
        signal("STOP", name);
    }

    public void resume(String name) {
        signal("CONT", name);
    }

    /** Deletes the data folder of a node that is not running. */
    public void wipe(String name) {
        Broker.deleteTree(node(name).data());
    }

    @Override
    public void close() {
        SoftAssertions all = new SoftAssertions();
        nodes.forEach((name, node) -> all.assertThatCode(node::close).as(name).doesNotThrowAnyException());
        cables.values().forEach(Cable::close);
        reservation.release();
        all.assertAll();
    }

    @Override
    public void beforeAll(ExtensionContext context) {
        start();
    }

    @Override
    public void afterAll(ExtensionContext context) {
        close();
    }

    private int portOf(Direction direction) {
        int own = ports.get(direction.to);
        return cabled && !direction.from.equals(direction.to)
                ? cables.computeIfAbsent(direction, unused -> new Cable(own)).port()
                : own;
    }

    private void signal(String signal, String name) {
        Program.run("sh", "-c", "kill -" + signal + " " + node(name).pid()).succeeded();
    }
}
