package io.dragoman.server.plugin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.dragoman.server.CapturedLog;
import io.dragoman.server.Dragoman;
import io.dragoman.server.plugin.Playground.Caller;
import io.dragoman.server.plugin.sample.Doorman;
import io.dragoman.server.plugin.sample.Shelf;
import io.dragoman.server.plugin.sample.Wall;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** Plugins for logins, access and stores that come and go in a running broker. */
class ProviderSwapTest {
    private static final String PASSWORD = "[plugin.door]\npassword = 'sesame'\n";
    private static final String CLOSED = "[plugin.door]\nclosed = 'queue://vault'\n";
    private static final String GONE = "NOT_ALLOWED: the plugin that checked this login is no longer in use";

    @RegisterExtension
    final CapturedLog log = new CapturedLog();

    private Playground ground;

    @BeforeEach
    void addJars(@TempDir Path folder) throws IOException {
        ground = new Playground(folder);
        ground.put("chat", new PluginJar("chat"));
        ground.put("door", door());
    }

    @AfterEach
    void stop() throws IOException {
        ground.close();
    }

    @Test
    void anUpgradeKeepsTheClientsThatALoginPluginVouchedForAndARemovalEndsThemAndLetsNobodyIn() throws IOException {
        ground.start(PASSWORD);
        Caller vouched = logIn();
        ground.put("door", door().version("2.0.0"));
        assertThat(vouched.ask("send topic://t")).isEqualTo("ok");

        ground.remove("door");
        assertThat(vouched.hearAll()).containsExactly(GONE);
        assertThat(ground.call("chat").ask("hello")).startsWith("NOT_AUTHENTICATED");
        assertThat(ground.call("chat").ask("login sesame")).startsWith("NOT_AUTHENTICATED");
        ground.put("door", door());
        logIn();
    }

    @Test
    void withoutItsLoginPluginTheAdminPortStaysShutAndAnonymousClientsStay() throws IOException {
        ground.start(PASSWORD + "[auth]\nallow_anonymous = true");
        Caller anonymous = ground.enter("chat");
        ground.remove("door");
        assertThat(ground.http("GET", "/api/v1/queues", "")).startsWith("HTTP/1.1 401");
        assertThat(anonymous.ask("send topic://t")).isEqualTo("ok");
    }

    @Test
    void aReloadThatTakesOutItsTableEndsItsClientsAndOneThatChangesItDoesNot() throws Exception {
        Dragoman broker = ground.start(PASSWORD);
        Caller vouched = logIn();
        ground.configure(PASSWORD.replace("sesame", "other"));
        assertThat(broker.reload()).isEmpty();
        assertThat(vouched.ask("send topic://t")).isEqualTo("ok");
        ground.configure("");
        broker.reload();
        assertThat(vouched.hearAll()).containsExactly(GONE);
    }

    @Test
    void aLoginPluginThatComesShutsOutAnonymousClients() throws IOException {
        ground.remove("door");
        ground.start("");
        Caller anonymous = ground.enter("chat");
        ground.configure(PASSWORD);
        ground.put("door", door());
        assertThat(anonymous.hearAll()).singleElement().asString().startsWith("NOT_A");
        logIn();
    }

    @Test
    void aLoginPluginThatComesWithNewRulesLetsNobodyInUntilTheyAreInForce() throws Exception {
        ground.remove("door");
        Dragoman broker = ground.start("");

        ground.configure(PASSWORD + "[[auth.rule]]\nrole = 'staff'\nallow = ['send']\nmatch = 'topic://t'");
        ground.put("door", door());
        assertThat(ground.call("chat").ask("login sesame")).startsWith("NOT_AUTHENTICATED");

        broker.reload();
        assertThat(logIn().ask("send topic://t")).isEqualTo("NOT_ALLOWED");
    }

    @Test
    void aLoginPluginIsAskedOnlyIfItHasATable() throws Exception {
        ground.put("door", new PluginJar("door").index(Wall.class.getName()));
        Dragoman broker = ground.start("");
        assertThat(ground.call("chat").ask("hello")).startsWith("welcome");

        ground.configure("[plugin.door]");
        broker.reload();
        assertThat(ground.call("chat").ask("hello")).startsWith("NOT_AUTHENTICATED");
    }

    @Test
    void aPluginThatDecidesOnAccessGoesOnlyOnceItsTableHas() throws Exception {
        Dragoman broker = ground.start(CLOSED);
        WeakReference<ClassLoader> first =
                new WeakReference<>(broker.plugins().get(1).classLoader().orElseThrow());
        Caller caller = ground.enter("chat");
        assertThat(caller.ask("send queue://open")).isEqualTo("ok");
        ground.put("door", door().version("2.0.0"));
        ground.remove("door");
        assertThat(caller.ask("send queue://vault")).isEqualTo("NOT_ALLOWED");
        assertThat(ground.listing()).last().asString().contains("its jar is gone", "decides on access", "door 2.0.0");
        await().atMost(Duration.ofSeconds(30)).until(() -> {
            System.gc();
            return first.refersTo(null);
        });

        ground.configure("");
        broker.reload();
        assertThat(ground.listing()).containsExactly("chat 1.0.0: started");
        assertThat(caller.ask("send queue://vault")).isEqualTo("ok");
    }

    @Test
    void anErrorInADecisionDenies() throws IOException {
        ground.put("door", door().failingIn("decide"));
        ground.start(CLOSED);
        assertThat(ground.enter("chat").ask("send queue://open")).isEqualTo("NOT_ALLOWED");
    }

    @Test
    void theStoreInUseIsNeitherUpgradedNorRemoved() throws IOException {
        ground.put("shelf", shelf());
        ground.start("[store]\ntype = 'shelf'");
        String refusal = "the store shelf, whose plugin can change only with a restart. Still serving: shelf 1.0.0";
        ground.put("shelf", shelf().version("2.0.0"));
        assertThat(ground.listing()).last().asString().endsWith(refusal);
        ground.remove("shelf");
        assertThat(ground.listing())
                .last()
                .asString()
                .contains("its jar is gone")
                .endsWith(refusal);
        assertThat(ground.enter("chat").ask("send queue://q")).isEqualTo("ok");
    }

    @Test
    void aStoreThatIsNotInUseComesAndGoes() throws IOException {
        ground.start("");
        ground.put("shelf", shelf());
        ground.put("shelf", shelf().version("2.0.0"));
        assertThat(ground.listing()).endsWith("shelf 2.0.0: started");
        ground.remove("shelf");
        assertThat(ground.listing()).hasSize(2);
    }

    private Caller logIn() throws IOException {
        Caller caller = ground.call("chat");
        assertThat(caller.ask("login sesame")).startsWith("welcome");
        return caller;
    }

    private static PluginJar door() throws IOException {
        return new PluginJar("door").index(Doorman.class.getName());
    }

    private static PluginJar shelf() throws IOException {
        return new PluginJar("shelf").index(Shelf.class.getName());
    }
}
