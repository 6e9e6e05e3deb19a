package io.dragoman.server.config;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Named.named;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.AddressPattern;
import io.dragoman.api.protocol.Protocol;
import io.dragoman.kernel.policy.Policy;
import io.dragoman.kernel.policy.Setting;
import io.dragoman.kernel.routing.Route;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class ConfigurationTest {
    private static final Map<String, String> ENVIRONMENT = Map.of("PORT", "1999", "ODD", "a$1\\b");
    private static final Map<String, List<Protocol>> PLUGINS =
            Map.of("lines", List.of(new PluginSettingsTest.Configurable("line", settings -> {})));
    private static final String SAMPLE = """
            # für Geräte
            [[policy]]
            match = "queue://größe.>"
            max_deliveries = 3
            """;

    @TempDir
    Path folder;

    @Test
    void anEmptyFileGivesTheDefaults() throws IOException {
        for (Configuration configuration : List.of(read(""), Configuration.defaults(Map.of()))) {
            assertThat(configuration.listeners())
                    .allMatch(listener -> listener.serves("anything"))
                    .map(listener -> Units.format(listener.address()))
                    .containsExactly(
                            "127.0.0.1:1883", "127.0.0.1:5672", "127.0.0.1:61613", "127.0.0.1:61616", "127.0.0.1:5222");
            assertThat(Units.format(configuration.adminAddress())).isEqualTo("127.0.0.1:8161");
            assertThat(configuration.limits().handshakeTimeout()).hasSeconds(10);
            assertThat(configuration.store().journal().segmentBytes()).isEqualTo(64 << 20);
            assertThat(configuration.policies()).isEmpty();
        }
    }

    @Test
    void everyKeyIsRead() throws IOException {
        Configuration configuration = read("""
                [[listener]]
                bind = "0.0.0.0:${PORT}"
                protocols = ["MQTT", "line"]
                [[listener]]
                bind = "[::1]:0"
                [admin]
                bind = "localhost:0"
                [limits]
                max_message_size = 1000
                handshake_timeout = "250ms"
                [store]
                type = "journal"
                sync = "always"
                segment_size = "64KB"
                [[policy]]
                match = "queue://a.*"
                max_deliveries = 3
                dead_letter = "queue://dead"
                [auth]
                allow_anonymous = true
                """);
        assertThat(configuration.listeners())
                .map(listener -> Units.format(listener.address()) + listener.protocols())
                .containsExactly("0.0.0.0:1999[mqtt, line]", "[::1]:0[]");
        assertThat(configuration.adminAddress().getAddress().isLoopbackAddress())
                .isTrue();
        assertThat(configuration.limits().maxMessageBytes()).isEqualTo(1000);
        assertThat(configuration.limits().handshakeTimeout()).hasMillis(250);
        assertThat(configuration.store().journal().segmentBytes()).isEqualTo(65_536);
        assertThat(configuration.policies())
                .containsExactly(Policy.of(AddressPattern.parse("queue://a.*"))
                        .with(Setting.MAX_DELIVERIES, 3L)
                        .with(Setting.DEAD_LETTER, Address.queue("dead")));
    }

    @Test
    void everyKeyOfARouteIsRead() throws IOException {
        Route route = route("""
                from = "topic://sensors.{device}.>"
                to = ["queue://a.{device}", "topic://b"]
                mode = "Move"
                selector = "level = 'alarm'"
                group = "{device}"
                properties = { z = "{device}", "a.b" = "${ODD}", m = "$${PORT:1}" }
                content_type = "application/json; charset=utf-8"
                persistent = true
                """);
        assertThat(route.from()).hasToString("topic://sensors.{device}.>");
        assertThat(route.to()).map(Object::toString).containsExactly("queue://a.{device}", "topic://b");
        assertThat(route.move()).isTrue();
        assertThat(route.selector().text()).isEqualTo("level = 'alarm'");
        assertThat(route.group()).hasToString("{device}");
        assertThat(route.properties()).hasToString("{z={device}, a.b=a$1\\b, m=${PORT:1}}");
        assertThat(route.contentType()).isEqualTo("application/json; charset=utf-8");
        assertThat(route.persistent()).isTrue();
    }

    @Test
    void aPlainRouteCopiesAndChangesNothing() throws IOException {
        Route route = route("from = 'topic://a'\nto = 'queue://b'");
        assertThat(route)
                .extracting(Route::move, Route::selector, Route::group, Route::contentType, Route::persistent)
                .containsExactly(false, null, null, null, false);
    }

    @ParameterizedTest
    @CsvSource({"250ms, 250", "10 s, 10000", "10S, 10000", "1.5m, 90000", "2 Hours, 7200000", "7d, 604800000"})
    void durations(String text, long millis) {
        assertThat(Units.parseDuration(text)).isEqualTo(Duration.ofMillis(millis));
    }

    @ParameterizedTest
    @CsvSource({"512, 512", "64KB, 65536", "64mb, 67108864", "1 GiB, 1073741824", "0.5k, 512"})
    void sizes(String text, long bytes) {
        assertThat(Units.parseSize(text)).isEqualTo(bytes);
    }

    static Stream<Named<byte[]>> savedByEditors() {
        return Stream.of(
                named("UTF-8 with a mark", ("\uFEFF" + SAMPLE).getBytes(UTF_8)),
                named("CRLF", SAMPLE.replace("\n", "\r\n").getBytes(UTF_8)),
                named("CR", SAMPLE.replace("\n", "\r").getBytes(UTF_8)),
                named("UTF-16LE with a mark", ("\uFEFF" + SAMPLE).getBytes(UTF_16LE)),
                named("UTF-16BE with a mark", ("\uFEFF" + SAMPLE).getBytes(UTF_16BE)),
                named("UTF-16LE", SAMPLE.getBytes(UTF_16LE)),
                named("UTF-16BE", SAMPLE.getBytes(UTF_16BE)));
    }

    @ParameterizedTest
    @MethodSource("savedByEditors")
    void aFileReadsTheSameHoweverItWasSaved(byte[] bytes) throws IOException {
        assertThat(read(bytes).policies())
                .containsExactly(
                        Policy.of(AddressPattern.parse("queue://größe.>")).with(Setting.MAX_DELIVERIES, 3L));
    }

    @Test
    void anEncodingThatWouldBeAGuessIsRefused() {
        assertThatThrownBy(() -> read(("\n" + SAMPLE).getBytes(ISO_8859_1)))
                .hasMessageEndingWith("c.toml:2: this line is not valid UTF-8 text. Save the file as UTF-8.");
    }

    @Test
    void anInvisibleCharacterIsNamed() {
        assertThatThrownBy(() -> read("[admin]\nbind\u00A0= \"127.0.0.1:1\""))
                .hasMessageContaining("c.toml:2: column 5 has the invisible character U+00A0 (NO-BREAK SPACE)");
    }

    @Test
    void aMissingFileIsNamed() {
        Path missing = folder.resolve("absent.toml");
        assertThatThrownBy(() -> Configuration.read(missing, ENVIRONMENT, Map.of()))
                .hasMessage(missing + ": there is no such file");
    }

    /** In the table, a semicolon and a space stand for a line break. */
    @ParameterizedTest
    @CsvFileSource(resources = "mistakes.txt", delimiterString = " => ", quoteCharacter = '`')
    void aMistakeIsOneLineWithItsPlaceAndCause(String toml, String message) {
        assertThatThrownBy(() -> read(toml.replace("; ", "\n")))
                .isInstanceOf(ConfigurationException.class)
                .hasMessageStartingWith(folder.resolve("c.toml") + ":" + message)
                .hasMessageNotContaining("\n");
    }

    private Route route(String keys) throws IOException {
        Path file = Files.writeString(folder.resolve("c.toml"), keys);
        return RoutingReader.route(TomlFile.read(file, ENVIRONMENT));
    }

    private Configuration read(String toml) throws IOException {
        return read(toml.getBytes(UTF_8));
    }

    private Configuration read(byte[] bytes) throws IOException {
        return Configuration.read(Files.write(folder.resolve("c.toml"), bytes), ENVIRONMENT, PLUGINS);
    }
}
