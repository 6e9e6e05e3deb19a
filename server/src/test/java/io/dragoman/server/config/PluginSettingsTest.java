package io.dragoman.server.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.dragoman.api.message.Address;
import io.dragoman.api.protocol.Connection;
import io.dragoman.api.protocol.Protocol;
import io.dragoman.api.settings.Settings;
import io.dragoman.server.CapturedLog;
import io.netty.buffer.ByteBuf;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PluginSettingsTest {
    @RegisterExtension
    final CapturedLog log = new CapturedLog();

    @TempDir
    Path folder;

    private final List<Object> seen = new ArrayList<>();
    private final List<Object> rich = new ArrayList<>();
    private final Map<String, List<Protocol>> plugins = Map.of(
            "chat",
            List.of(new Configurable("talk", this::readAll), new Configurable("whisper", this::readOne)),
            "rich",
            List.of(new Configurable("rich", this::readRich)),
            "plain",
            List.of(new Configurable("plain", settings -> {})));

    record Configurable(String name, Consumer<Settings> reader) implements Protocol {
        @Override
        public void configure(Settings settings) {
            reader.accept(settings);
        }

        @Override
        public Recognition recognize(ByteBuf firstBytes) {
            return Recognition.NOT_MINE;
        }

        @Override
        public void serve(Connection connection) {}
    }

    @Test
    void theProtocolsOfAPluginShareItsTable() throws IOException {
        read(
                "[plugin.chat]; domain = \"${HOST}\"; open = true; rooms = 7; idle = \"2m\"; stanza = \"1KB\"; hush = true");
        assertThat(seen).containsExactly("example.org", true, 7L, Duration.ofMinutes(2), 1024L, true);
    }

    @Test
    void withoutAFileAPluginGetsItsFallbacks() {
        Configuration.defaults(plugins);
        assertThat(seen).containsExactly("localhost", false, 1L, Duration.ofSeconds(1), 10L, false);
    }

    @Test
    void theTableOfABundledPluginWhoseJarIsGoneOnlyWarns() throws IOException {
        read("[plugin.xmpp]; domain = \"a\"");
        assertThat(log.lines())
                .containsExactly(folder.resolve("c.toml") + ":1: plugin.xmpp: ignored, as its jar is not installed");
    }

    @Test
    void aProtocolThatAListenerNamesMayComeLaterButItsTableMayBeWhatKeepsClientsOut() throws IOException {
        String listener = "[[listener]]; bind = '127.0.0.1:1'; protocols = ['gopher']";
        read(listener);
        assertThat(log.lines()).singleElement().asString().endsWith("no plugin has the protocol \"gopher\" yet");

        assertThatThrownBy(() -> read(listener + "; [plugin.gopher]; depth = 1"))
                .hasMessageContaining("no plugin with this id is installed");
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '`', textBlock = """
            [plugin.chat]; domian = "a" => 2: plugin.chat.domian: unknown key. Did you mean "domain"?
            [plugin.chat]; rooms = 10 => 2: plugin.chat.rooms: found 10, but expected a whole number from 1 to 9
            [plugin.chat]; open = "yes" => 2: plugin.chat.open: found "yes", but expected true or false
            [plugin.chat]; idle = 5 => 2: plugin.chat.idle: found 5, but expected a duration with its unit
            [plugin.chat]; stanza = "big" => 2: plugin.chat.stanza: "big" is not a size
            [plugin.chat]; open = true; domain = "" => 3: plugin.chat.domain: it is empty
            [plugin.chat]; domain = "bug" => 1: plugin.chat: the protocol talk failed to read its settings: java.lang.
            [plugin.plain]; colour = 1 => 2: plugin.plain.colour: unknown key. This table has none.
            [plugin.rich]; tags = ["a", 1] => 2: plugin.rich.tags: found 1, but expected text
            [plugin.rich]; mode = "fats" => 2: plugin.rich.mode: unknown value "fats". Did you mean "fast"?
            [plugin.rich]; to = "q" => 2: plugin.rich.to: "q"
            [plugin.rich]; names = 1 => 2: plugin.rich.names: found 1, but expected a table
            [[plugin.rich.room]]; [[plugin.rich.room]]; sise = 1 => 3: plugin.rich.room.sise: unknown key. Did you mean
            [[listener]]; protocols = ["whispre"] => 2: listener.protocols: unknown value "whispre". Did you mean
            [plugin.caht] => 1: plugin.caht: no plugin with this id is installed. Did you mean "chat"?
            [plugin]; chat = 1 => 2: plugin.chat: found 1, but expected a table, written [plugin.chat]
            """)
    void aMistakeNamesItsPlaceAndCause(String toml, String message) {
        assertThatThrownBy(() -> read(toml))
                .isInstanceOf(ConfigurationException.class)
                .hasMessageStartingWith(folder.resolve("c.toml") + ":" + message);
    }

    @Test
    void listsChoicesAddressesAndInnerTablesAreRead() throws IOException {
        read("[plugin.rich]; tags = ['a', 'b']; mode = 'FAST'; to = 'queue://q'; [plugin.rich.names]; x = 'y'; "
                + "[[plugin.rich.room]]; size = 2; [[plugin.rich.room]]");
        assertThat(rich).containsExactly(List.of("a", "b"), "fast", Address.parse("queue://q"), "x=y", 2L, 1L);
    }

    @Test
    void aKeyThatThePluginMissesIsNamedEvenWithoutItsTable() {
        Protocol demanding = new Configurable("keyed", settings -> {
            throw settings.mistake("secret", "this key is required");
        });
        assertThatThrownBy(() -> Configuration.defaults(Map.of("keyed", List.of(demanding))))
                .hasMessage("the built-in settings: plugin.keyed.secret: this key is required");
    }

    private void readAll(Settings settings) {
        String domain = settings.text("domain", "localhost");
        if (domain.isEmpty()) {
            throw settings.mistake("domain", "it is empty");
        }
        if (domain.equals("bug")) {
            throw new IllegalStateException("a bug");
        }
        seen.addAll(List.of(
                domain,
                settings.flag("open", false),
                settings.integer("rooms", 1, 1, 9),
                settings.duration("idle", Duration.ofSeconds(1)),
                settings.size("stanza", 10)));
    }

    private void readRich(Settings settings) {
        rich.add(settings.texts("tags"));
        rich.add(settings.choice("mode", "safe", List.of("safe", "fast")));
        rich.add(settings.parsed("to", Address.parse("queue://none"), Address::parse));
        Settings names = settings.table("names");
        names.keys().forEach(key -> rich.add(key + "=" + names.text(key, "")));
        settings.tables("room").forEach(room -> rich.add(room.integer("size", 1, 1, 9)));
    }

    private void readOne(Settings settings) {
        seen.add(settings.flag("hush", false));
    }

    /** A semicolon and a space stand for a line break. */
    private void read(String toml) throws IOException {
        Path file = Files.writeString(folder.resolve("c.toml"), toml.replace("; ", "\n"));
        Configuration.read(file, Map.of("HOST", "example.org"), plugins);
    }
}
