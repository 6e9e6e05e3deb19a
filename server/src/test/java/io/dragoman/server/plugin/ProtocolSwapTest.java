package io.dragoman.server.plugin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.dragoman.api.protocol.Protocol;
import io.dragoman.server.CapturedLog;
import io.dragoman.server.Dragoman;
import io.dragoman.server.plugin.Playground.Caller;
import io.dragoman.server.plugin.sample.Lifecycle;
import io.dragoman.server.plugin.sample.Talk;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.util.Recycler;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.slf4j.Logger;

/** Protocols that come, go and misbehave in a running broker, beside one named "steady" that must not notice. */
class ProtocolSwapTest {
    private static final Duration PATIENCE = Duration.ofSeconds(30);
    private static final String TRACE = "{\"address\": \"queue://q\"}";

    @RegisterExtension
    final CapturedLog log = new CapturedLog();

    private Playground ground;
    private Dragoman broker;
    private Caller bystander;

    @BeforeEach
    void start(@TempDir Path folder) throws IOException {
        ground = new Playground(folder);
        ground.put("steady", new PluginJar("steady"));
        broker = ground.start(listeners());
        bystander = ground.enter("steady");
    }

    @AfterEach
    void theBystanderIsUndisturbed() throws IOException {
        try (Playground closing = ground) {
            assertThat(bystander.ask("send topic://last")).isEqualTo("ok");
            closing.enter("steady");
        }
    }

    @Test
    void aRemovalTellsItsClientsAndReturnsWhatTheyHadNotAcknowledged() throws IOException {
        ground.put("chat", new PluginJar("chat"));
        Caller leaver = ground.enter("chat");
        assertThat(leaver.ask("send queue://q")).isEqualTo("ok");
        assertThat(List.of(leaver.ask("consume queue://q"), leaver.hear())).containsExactly("ok", "got from chat");
        assertThat(bystander.ask("consume queue://q")).isEqualTo("ok");

        Files.delete(ground.file("chat"));
        assertThat(leaver.hearAll()).containsExactly("SHUTTING_DOWN: the broker's plugin for chat is being removed");
        assertThat(bystander.hear()).isEqualTo("got from chat");
        assertThat(ground.call("chat").hearAll()).isEmpty();
    }

    @Test
    void aClientThatNeverHangsUpDoesNotHoldUpAnUpgradeAndOneThatWasHalfwayInMeetsTheNewVersion() throws IOException {
        ground.put("chat", new PluginJar("chat"));
        Caller stubborn = ground.enter("chat");
        Caller hesitant = ground.connect(broker.listenerAddresses().get(0));
        hesitant.socket().getOutputStream().write("ch".getBytes(StandardCharsets.UTF_8));
        ground.put("chat", new PluginJar("chat").version("2.0.0"));
        assertThat(stubborn.hear()).endsWith("is being replaced. Connect again");
        assertThat(hesitant.say("at").ask("hello")).isEqualTo("welcome 2.0.0");
    }

    @Test
    void anUpgradeWaitsForItsTableWhileTheOldVersionServes() throws Exception {
        ground.put("chat", new PluginJar("chat"));
        Caller old = ground.enter("chat");
        ground.put("chat", new PluginJar("chat").version("2.0.0").trait("requiredKey", "motto"));
        assertThat(ground.listing().get(1))
                .startsWith("chat.jar 2.0.0: failed: ")
                .endsWith("plugin.chat.motto: this key is required. Still serving: chat 1.0.0");
        assertThat(old.ask("send topic://t")).isEqualTo("ok");
        old.socket().close();

        ground.configure(listeners() + "[plugin.chat]\nmotto = 'm'\ngreeting = 'hi'");
        assertThat(broker.reload()).isEmpty();
        assertThat(ground.call("chat").ask("hello")).isEqualTo("hi 2.0.0");
    }

    @Test
    void aChangedTableWaitsUntilItsPluginStartsAgain() throws Exception {
        ground.put("chat", new PluginJar("chat"));
        ground.configure(listeners() + "[plugin.chat]\ngreeting = 'hi'");
        assertThat(broker.reload()).containsExactly("plugin.chat.greeting");
        ground.enter("chat").socket().close();
        ground.put("chat", new PluginJar("chat"));
        assertThat(ground.call("chat").ask("hello")).isEqualTo("hi 1.0.0");
        assertThat(broker.reload()).isEmpty();
    }

    @Test
    void aListenerServesTheProtocolThatItNamesOnceThatComes() throws IOException {
        var named = broker.listenerAddresses().get(1);
        assertThat(ground.call("chat", named).hearAll()).isEmpty();
        new PluginJar("chat").writeTo(ground.file("chat"));
        await().atMost(PATIENCE).until(() -> broker.protocols().contains("chat"));
        await().atMost(PATIENCE).until(() -> ground.listing().contains("chat 1.0.0: started"));
        assertThat(ground.call("chat", named).ask("hello")).isEqualTo("welcome 1.0.0");
        assertThat(ground.call("steady", named).hearAll()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"recognize", "serve", "decode", "dialect", "opened", "deliver", "timer"})
    void anErrorInACallbackCostsItsConnectionAlone(String callback) throws IOException {
        ground.put("chat", new PluginJar("chat").failingIn(callback));
        assertThat(bystander.ask("send queue://q")).isEqualTo("ok");
        Caller victim = ground.connect(broker.listenerAddresses().get(0)).say("chat\nhello\nconsume queue://q\nlater");
        victim.hearAll();
        assertThat(log.lines())
                .anyMatch(line -> line.contains(" chat ") && line.endsWith("[trace of java.lang.Error]"));
        assertThat(List.of(bystander.ask("consume queue://q"), bystander.hear()))
                .containsExactly("ok", "got from steady");
        assertThat(broker.plugins().get(0).faults()).isPositive();
    }

    @ParameterizedTest
    @ValueSource(strings = {"ended", "stop"})
    void aPluginThatThrowsAsItGoesStillGoes(String callback) throws IOException {
        ground.put(
                "chat", new PluginJar("chat").failingIn(callback).attribute("Plugin-Class", Lifecycle.class.getName()));
        Caller leaver = ground.enter("chat");
        Files.delete(ground.file("chat"));
        leaver.hearAll();
        broker.rescanPlugins();
        assertThat(ground.listing()).containsExactly("steady 1.0.0: started");
        assertThat(log.lines()).anyMatch(line -> line.endsWith("[trace of java.lang.Error]"));
    }

    @Test
    void aDialectThatThrowsOnTheKernelsThreadCostsNothing() throws IOException {
        ground.put("chat", new PluginJar("chat").failingIn("loss"));
        assertThat(ground.http("POST", "/api/v1/traces", TRACE)).startsWith("HTTP/1.1 201");
        Caller traced = ground.enter("chat");
        assertThat(bystander.ask("send queue://q")).isEqualTo("ok");
        assertThat(List.of(traced.ask("consume queue://q"), traced.hear())).containsExactly("ok", "got from steady");
        assertThat(log.lines()).anyMatch(line -> line.startsWith("A plugin failed to say"));
    }

    @Test
    void aFatJarFindsItsOwnServicesInEveryKindOfCallback() throws IOException {
        PluginJar fat = new PluginJar("chat");
        for (Class<?> bundled : List.of(Logger.class, ByteBuf.class, Channel.class, Recycler.class, Protocol.class)) {
            fat.bundling(bundled);
        }
        ground.put("chat", fat);
        for (Caller caller : List.of(ground.enter("chat").say("services"), bystander.say("services"))) {
            String id = caller == bystander ? "steady" : "chat";
            assertThat(List.of(caller.hear(), caller.hear(), caller.hear(), caller.hear(), caller.hear()))
                    .containsExactlyInAnyOrder(
                            "read " + id, "answer " + id, "timer " + id, "task " + id, "delayed " + id);
        }
    }

    @Test
    void metricsComeAndGoWithTheirPluginAndOneThatThrowsIsLeftOut() throws IOException {
        ground.put("chat", new PluginJar("my-chat").failingIn("metric"));
        ground.enter("my-chat").socket().close();
        assertThat(ground.http("GET", "/metrics", ""))
                .contains("dragoman_plugin_my_chat_visits_total 1.0", "dragoman_plugin_steady_mood -3.0")
                .doesNotContain("my_chat_mood");
        ground.remove("chat");
        assertThat(ground.http("GET", "/metrics", "")).contains("plugin_steady").doesNotContain("plugin_my_chat");
    }

    @Test
    void aPluginThatBlocksItsThreadIsNamed() throws IOException {
        ground.put("chat", new PluginJar("chat"));
        Semaphore barrier = new Semaphore(0);
        System.getProperties().put(Talk.BARRIER, barrier);
        Caller blocker = ground.enter("chat").say("block");
        try {
            await().atMost(PATIENCE)
                    .untilAsserted(() -> assertThat(log.lines())
                            .anyMatch(line -> line.startsWith("The plugin chat has blocked the thread dragoman-")
                                    && line.contains("Talk.obey(Talk.java:")));
        } finally {
            System.getProperties().remove(Talk.BARRIER);
            barrier.release();
        }
        assertThat(blocker.hear()).isEqualTo("ok");
    }

    @Test
    void aCarelessPluginsClassesAreCollectedThoughATraceRemembersItsClients() throws IOException {
        assertThat(ground.http("POST", "/api/v1/traces", TRACE)).startsWith("HTTP/1.1 201");
        List<WeakReference<ClassLoader>> loaders = new ArrayList<>();
        for (int version = 1; version <= 3; version++) {
            ground.put("chat", new PluginJar("chat").version(version + ".0.0"));
            loaders.add(
                    new WeakReference<>(broker.plugins().get(0).classLoader().orElseThrow()));
            Caller caller = ground.enter("chat");
            assertThat(List.of(caller.ask("litter"), caller.ask("send queue://q"), caller.ask("consume queue://q")))
                    .containsOnly("ok");
            caller.socket().close();
        }
        ground.remove("chat");
        await().atMost(PATIENCE).until(() -> {
            System.gc();
            return loaders.stream().allMatch(loader -> loader.refersTo(null));
        });
    }

    private static String listeners() {
        return "[[listener]]\nbind = '127.0.0.1:0'\n[[listener]]\nbind = '127.0.0.1:0'\nprotocols = ['chat']\n";
    }
}
