package io.dragoman.server.plugin;

import static io.dragoman.server.Embedded.result;
import static io.dragoman.server.Embedded.text;
import static io.dragoman.server.Embedded.texts;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.dragoman.api.message.Message;
import io.dragoman.server.CapturedLog;
import io.dragoman.server.Client;
import io.dragoman.server.Dragoman;
import io.dragoman.server.Embedded;
import io.dragoman.server.Inbox;
import io.dragoman.server.ReloadException;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** The transformer of docs/transformers.md, in a real jar that comes and goes. */
class TransformerSwapTest {
    @TempDir
    static Path built;

    @RegisterExtension
    final CapturedLog log = new CapturedLog();

    @TempDir
    Path folder;

    private Dragoman broker;
    private Client client;
    private Inbox out;

    @BeforeAll
    static void build() throws IOException {
        String source = Embedded.documented("transformers.md", "java");
        String ownLoader = "(Thread.currentThread().getContextClassLoader() == getClass().getClassLoader())";
        jar("1.0.0", source);
        String blocking = """
                message -> {
                    while (new java.io.File(message.body().content().text()).isFile()) {
                        java.util.concurrent.locks.LockSupport.parkNanos(10_000_000);
                    }""";
        jar(
                "2.0.0",
                source.replace("prefix + message", ownLoader + " + prefix + message")
                        .replace("message -> {", blocking));
        jar("3.0.0", source.replace("\"text\", ", "\"renamed\", "));
    }

    @BeforeEach
    void start() throws Exception {
        install("1.0.0");
        broker = Dragoman.builder()
                .configuration(route("{ name = 'prefix', text = 'a' }"))
                .onFreePorts()
                .pluginsFolder(folder)
                .start();
        client = broker.connect();
        out = client.subscribe("queue://out");
    }

    @AfterEach
    void stop() {
        broker.close();
    }

    @Test
    void aReloadTakesNewOptionsAndRefusesMistakesAtTheirLine() throws Exception {
        route("['prefix', { name = 'prefix', text = 'b' }]");
        broker.reload();

        assertRefused(
                "'prefx'", ":4: route.transform: no plugin has a transformer \"prefx\". Did you mean \"prefix\"?");
        assertRefused(
                "[\n{ name = 'prefix', txt = '' }]", ":5: route.transform.txt: unknown key. Did you mean \"text\"?");
        assertRefused("{ name = 'prefix', text = 1 }", "route.transform.text: found 1, but expected text");
        assertRefused("{ text = '' }", "route.transform.name: this key is required");
        assertRefused("[]", "the list is empty");
        client.send(persistent("x"));
        assertThat(texts(out, 1)).containsExactly("b> x");
    }

    @Test
    void sendsWaitWhileTheJarIsAwayAndItsSuccessorGetsTheOptionsInForce() throws Exception {
        WeakReference<ClassLoader> first =
                new WeakReference<>(broker.plugins().get(0).classLoader().orElseThrow());
        client.send(text("topic://in.once", "1"));
        route("'edited, but not reloaded'");
        Files.delete(folder.resolve("prefix.jar"));
        broker.rescanPlugins();
        CompletableFuture<Void> waiting = client.sendAsync(persistent("2"));
        client.send(text("queue://out", "marker"));
        assertThat(texts(out, 2)).containsExactly("a1", "marker");
        install("2.0.0");
        broker.rescanPlugins();

        result(waiting);
        assertThat(texts(out, 1)).containsExactly("truea2");
        assertThat(log.lines()).anyMatch(line -> line.contains("lacks its transformer prefix"));
        await().atMost(Embedded.PATIENCE).until(() -> {
            System.gc();
            return first.get() == null;
        });
    }

    @Test
    void anUpgradeThatRefusesARoutesOptionsLeavesTheOldVersionServing() throws Exception {
        install("3.0.0");
        broker.rescanPlugins();
        client.send(persistent("x"));

        assertThat(texts(out, 1)).containsExactly("ax");
        assertThat(broker.plugins())
                .anyMatch(plugin -> plugin.error().orElse("").contains("route.transform.text"));
    }

    @Test
    void oneThatBlocksIsNamedInTheLog() throws Exception {
        install("2.0.0");
        broker.rescanPlugins();
        Path whileItExists = Files.createFile(folder.resolve("blocker"));
        CompletableFuture<Void> sent = client.sendAsync(persistent(whileItExists.toString()));
        try {
            await().atMost(Embedded.PATIENCE)
                    .until(() -> log.lines().stream().anyMatch(line -> line.contains("plugin prefix has blocked")));
        } finally {
            Files.delete(whileItExists);
        }

        result(sent);
    }

    private void assertRefused(String transform, String words) throws IOException {
        route(transform);
        assertThatThrownBy(broker::reload).isInstanceOf(ReloadException.class).hasMessageContaining(words);
    }

    private Path route(String transform) throws IOException {
        return Files.writeString(
                folder.resolve("dragoman.toml"),
                "[[route]]\nfrom = 'topic://in.>'\nto = 'queue://out'\ntransform = " + transform
                        + "\n[store]\ntype = 'memory'");
    }

    private void install(String version) throws IOException {
        Path whole = Files.copy(built.resolve(version), folder.resolve("partial"));
        Files.move(whole, folder.resolve("prefix.jar"), REPLACE_EXISTING);
    }

    private static Message persistent(String text) {
        return text("topic://in", text).toBuilder().persistent(true).build();
    }

    private static void jar(String version, String source) throws IOException {
        new PluginJar("prefix")
                .attribute("Plugin-Version", version)
                .compiled(source)
                .index("Prefix")
                .writeTo(built.resolve(version));
    }
}
