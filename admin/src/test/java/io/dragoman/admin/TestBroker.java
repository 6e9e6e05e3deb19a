package io.dragoman.admin;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.dragoman.api.access.Identity;
import io.dragoman.api.message.Bytes;
import io.dragoman.api.session.Completion;
import io.dragoman.api.session.Refusal;
import io.dragoman.api.session.Session;
import io.dragoman.api.session.SessionListener;
import io.dragoman.api.session.SessionOptions;
import io.dragoman.kernel.Kernel;
import io.dragoman.kernel.KernelSettings;
import io.dragoman.kernel.Scheduler;
import io.dragoman.kernel.journal.JournalSettings;
import io.dragoman.kernel.journal.Progress;
import io.dragoman.kernel.journal.Volumes;
import io.dragoman.kernel.limit.HeapShare;
import io.dragoman.kernel.link.Wire;
import io.dragoman.kernel.routing.RouteTable;
import io.dragoman.kernel.store.MemoryStore;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.embedded.EmbeddedChannel;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The admin port of a real kernel on a store in memory. The test's thread is the kernel's and the port's. */
final class TestBroker implements AdminHost, Scheduler, AutoCloseable {
    private static final Operators NO_LOGIN = new Operators() {
        @Override
        public boolean areRequired() {
            return false;
        }

        @Override
        public CompletableFuture<Optional<Identity>> check(
                String user, Bytes password, InetAddress from, BooleanSupplier wanted) {
            return CompletableFuture.completedFuture(Optional.empty());
        }
    };

    final Kernel kernel;
    final List<Client> clients = new ArrayList<>();
    AdminApi api;
    boolean serving = true;
    ClusterHost cluster;
    String mistakeInConfiguration;

    private final BlockingQueue<Runnable> tasks = new LinkedBlockingQueue<>();

    TestBroker() {
        KernelSettings settings = new KernelSettings(
                RouteTable.of(List.of()),
                List.of(),
                new JournalSettings(1 << 20, 0, JournalSettings.UNLIMITED, null),
                HeapShare.allOf(2L << 30));
        kernel = Kernel.open(
                Volumes.of(new MemoryStore()),
                settings,
                this,
                problem -> execute(() -> {
                    throw new AssertionError(problem);
                }),
                Progress.IGNORED);
        bindTo("127.0.0.1");
    }

    void bindTo(String host) {
        if (api != null) {
            api.close();
        }
        api = new AdminApi(
                kernel.inspector(),
                kernel.mailroom(),
                this,
                new Guard(new InetSocketAddress(host, 0), NO_LOGIN),
                new ScheduledThreadPoolExecutor(1) {
                    @Override
                    public void execute(Runnable task) {
                        tasks.add(task);
                    }
                });
    }

    /** Opens a session for a client that does nothing but what the test asks. */
    Session connect(SessionOptions options) {
        CompletableFuture<Session> opened = new CompletableFuture<>();
        InvocationHandler idle = (proxy, method, arguments) -> switch (method.getName()) {
            case "opened" -> opened.complete((Session) arguments[0]);
            case "peer" -> "a test";
            case "congested" -> false;
            default -> method.isDefault() ? InvocationHandler.invokeDefault(proxy, method, arguments) : null;
        };
        Object client = Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {SessionListener.class, Wire.class}, idle);
        kernel.shuttle(this).open(options, (SessionListener) client, (Wire) client);
        return await(opened);
    }

    void ask(Consumer<Completion> request) {
        CompletableFuture<Refusal> answer = new CompletableFuture<>();
        request.accept(answer::complete);
        assertThat(await(answer)).isNull();
    }

    <T> T await(CompletableFuture<T> answer) {
        runUntil(answer::isDone);
        return answer.join();
    }

    EmbeddedChannel open() {
        EmbeddedChannel connection = new EmbeddedChannel();
        connection.freezeTime();
        api.serve(connection);
        return connection;
    }

    /** Returns the whole answer, head and body. */
    String exchange(String request) {
        EmbeddedChannel connection = open();
        connection.writeInbound(Unpooled.copiedBuffer(request, UTF_8));
        runUntil(() -> {
            connection.runPendingTasks();
            return !connection.isOpen();
        });
        return received(connection);
    }

    /** Takes a line such as {@code GET /healthz}, and a body whose single quotes stand for double ones. */
    String request(String line, String body) {
        return exchange(line + " HTTP/1.1\r\nHost: localhost\r\nContent-Length: " + body.getBytes(UTF_8).length
                + "\r\n\r\n" + body.replace('\'', '"'));
    }

    static String bodyOf(String answer) {
        return answer.substring(answer.indexOf("\r\n\r\n") + 4);
    }

    static String received(EmbeddedChannel connection) {
        StringBuilder text = new StringBuilder();
        for (ByteBuf bytes = connection.readOutbound(); bytes != null; bytes = connection.readOutbound()) {
            text.append(bytes.toString(UTF_8));
            bytes.release();
        }
        return text.toString();
    }

    @Override
    public void close() {
        api.close();
        await(CompletableFuture.runAsync(kernel::close));
    }

    @Override
    public long now() {
        return 1_800_000_000_000L;
    }

    @Override
    public void execute(Runnable task) {
        tasks.add(task);
    }

    // The clock stands still, so nothing later ever comes.
    @Override
    public void schedule(Runnable task, long delayMillis) {
        if (delayMillis == 0) {
            tasks.add(task);
        }
    }

    @Override
    public String version() {
        return "1.2.3";
    }

    @Override
    public boolean isServing() {
        return serving;
    }

    @Override
    public ClusterHost cluster() {
        return cluster;
    }

    @Override
    public int maxMessageBytes() {
        return 1000;
    }

    @Override
    public Long maxStoreBytes() {
        return 1L << 30;
    }

    @Override
    public Stream<Client> connections(long afterId) {
        return clients.stream().filter(client -> client.id() > afterId);
    }

    @Override
    public Map<String, Long> connectionsByProtocol() {
        return clients.stream().collect(Collectors.groupingBy(Client::protocol, Collectors.counting()));
    }

    @Override
    public boolean closeConnection(long id, String cause) {
        return clients.removeIf(client -> client.id() == id);
    }

    @Override
    public List<Reading> pluginMetrics() {
        return List.of();
    }

    @Override
    public List<BridgeStatus> bridges() {
        return List.of(new BridgeStatus(
                "hq", "amqp", "hq:5672", false, BridgeStatus.State.WAITING, 1, "refused", 3, 2, 1, 0, 1));
    }

    @Override
    public List<Plugin> plugins() {
        return List.of(new Plugin("line", "1", null, List.of("line")), new Plugin("x.jar", null, "broken", List.of()));
    }

    @Override
    public Reloaded reload() throws ReloadRefused {
        if (mistakeInConfiguration != null) {
            throw new ReloadRefused(mistakeInConfiguration);
        }
        return new Reloaded(1, 2, List.of("listener.bind"));
    }

    private void runUntil(BooleanSupplier done) {
        long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(60);
        while (!done.getAsBoolean()) {
            assertThat(System.nanoTime() - deadline).as("time past the limit").isNegative();
            try {
                Optional.ofNullable(tasks.poll(1, TimeUnit.MILLISECONDS)).ifPresent(Runnable::run);
            } catch (InterruptedException interrupted) {
                throw new AssertionError(interrupted);
            }
        }
    }
}
