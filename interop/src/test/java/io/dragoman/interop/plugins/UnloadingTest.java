package io.dragoman.interop.plugins;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.dragoman.interop.access.Tokens;
import io.dragoman.interop.access.Users;
import io.dragoman.interop.matrix.Speaker;
import io.dragoman.interop.support.Broker;
import io.dragoman.interop.support.OptionalPlugins;
import io.dragoman.interop.support.Program;
import io.dragoman.interop.support.RawSocket;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * Every bundled plugin is used and replaced, again and again, with its clients still connected. The system property {@code
 * dragoman.swaps} says how often.
 */
class UnloadingTest {
    private static final int SWAPS = Integer.getInteger("dragoman.swaps", 2);
    private static final List<String> PLUGINS =
            List.of("amqp", "coap", "jdbc", "json", "jwt", "mqtt", "nats", "openwire", "stomp", "xmpp");
    private static final String TABLES = """
            [auth]
            allow_anonymous = true
            [[route]]
            from = "topic://in.{client}"
            to = "topic://out.{client}"
            transform = "json-fields"
            """;

    /** What a broker holds on to. */
    private record Holdings(long classLoaders, long timers, List<String> threads, long filesAndSockets) {}

    @Test
    @Timeout(value = 30, unit = TimeUnit.MINUTES)
    void nothingIsLeftOfAPluginThatWasReplaced(@TempDir Path keys) throws Exception {
        Tokens tokens = new Tokens(keys);
        try (Broker broker = OptionalPlugins.broker(TABLES + tokens.table() + Users.user("watcher", "admin"))
                .withoutLeakDetection()) {
            PluginFolder folder = PluginFolder.of(broker, PLUGINS);
            broker.start();
            useAndReplace(folder, tokens);
            Holdings first = holdingsOf(broker);
            for (int swap = 1; swap < SWAPS; swap++) {
                useAndReplace(folder, tokens);
            }
            await().atMost(PluginFolder.PATIENCE).pollDelay(Duration.ZERO).untilAsserted(() -> {
                Holdings last = holdingsOf(broker);
                assertThat(last.classLoaders).as("class loaders").isEqualTo(PLUGINS.size());
                assertThat(last.timers).as("timers").isLessThanOrEqualTo(first.timers);
                assertThat(last.threads).isSubsetOf(first.threads).hasSizeLessThanOrEqualTo(first.threads.size());
                assertThat(last.filesAndSockets).as("files and sockets").isLessThanOrEqualTo(first.filesAndSockets);
            });
            assertThat(broker.log()).doesNotContain("ERROR", "left threads");
        }
    }

    private static void useAndReplace(PluginFolder folder, Tokens tokens) throws Exception {
        Broker broker = folder.broker();
        List<Speaker> connected = new ArrayList<>();
        List<String> names = new ArrayList<>(List.of("NATS", "COAP"));
        Speaker.Language.all().forEach(language -> names.add(language.name()));
        for (String name : names) {
            int listener = name.equals("NATS") ? OptionalPlugins.NATS : name.equals("COAP") ? OptionalPlugins.COAP : 0;
            Speaker.Language language = new Speaker.Language(name);
            Speaker speaker = name.equals("STOMP")
                    ? new Speaker(language, broker.port(), "ann", tokens.forAnn())
                    : new Speaker(language, broker.port(listener));
            connected.add(speaker);
            Callable<String> inbox = speaker.subscribe("topic://out." + name);
            speaker.send("topic://in." + name, "{\"level\": 1}", Map.of());
            assertThat(inbox.call()).contains("level");
        }
        assertThat(broker.http("GET", "/metrics", "Authorization", Users.basic("watcher", Users.PASSWORD))
                        .body())
                .contains("dragoman_plugin_jwt_logins_accepted_total 1.0");
        leaveSessionsBehind(broker);
        folder.replace(PLUGINS);
        connected.forEach(UnloadingTest::abandon);
    }

    /** They outlive the plugins that opened them, each with a message that is not acknowledged. */
    private static void leaveSessionsBehind(Broker broker) {
        try (RawSocket mqtt = broker.socket();
                RawSocket stomp = broker.socket()) {
            // CONNECT as "k" to resume, SUBSCRIBE to "k" at QoS 1, and a retained PUBLISH there.
            mqtt.sendHex("10 0d 0004 4d515454 04 00 0000 0001 6b  82 06 0001 0001 6b 01  33 06 0001 6b 0001 78");
            stomp.sendText("CONNECT\naccept-version:1.2\nhost:h\nclient-id:k\n\n\0"
                    + "SUBSCRIBE\nid:s\ndestination:/topic/k\nack:client\nactivemq.subscriptionName:k\n\n\0"
                    + "SEND\ndestination:/topic/k\npersistent:true\n\n!\0");
            readUpTo('!', stomp);
            readUpTo('x', mqtt);
        }
    }

    private static void readUpTo(char body, RawSocket client) {
        int next;
        do {
            next = client.readByte();
        } while (next != body);
    }

    private static void abandon(Speaker speaker) {
        try {
            speaker.close();
        } catch (Exception | AssertionError alreadyClosed) {
            // Some clients complain of a connection that the broker has ended.
        }
    }

    // The histogram comes after a full collection. The JVM's own threads come and go, and are not numbered as others
    // are.
    private static Holdings holdingsOf(Broker broker) throws IOException {
        String histogram = jcmd(broker, "GC.class_histogram");
        List<String> threads = Pattern.compile("(?m)^\"(?!C[12] Compiler)([^\"]*)\" #")
                .matcher(jcmd(broker, "Thread.print"))
                .results()
                .map(thread -> thread.group(1))
                .toList();
        Path descriptors = Path.of("/proc", Long.toString(broker.pid()), "fd");
        try (Stream<Path> open = Files.isDirectory(descriptors) ? Files.list(descriptors) : Stream.empty()) {
            return new Holdings(
                    instances(histogram, "HostFirstClassLoader"),
                    instances(histogram, "ScheduledFutureTask"),
                    threads,
                    open.count());
        }
    }

    private static long instances(String histogram, String simpleName) {
        return Pattern.compile("(?m)^\\s*\\d+:\\s+(\\d+)\\s+\\d+\\s+\\S+[.$]" + simpleName + "( .*)?$")
                .matcher(histogram)
                .results()
                .mapToLong(line -> Long.parseLong(line.group(1)))
                .sum();
    }

    private static String jcmd(Broker broker, String command) {
        return Program.run(Path.of(System.getProperty("java.home"), "bin", "jcmd"), broker.pid(), command)
                .succeeded();
    }
}
