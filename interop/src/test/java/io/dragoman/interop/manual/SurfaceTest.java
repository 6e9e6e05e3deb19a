package io.dragoman.interop.manual;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.dragoman.interop.support.Broker;
import io.dragoman.interop.support.Checkout;
import io.dragoman.interop.support.OptionalPlugins;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Holds the broker to {@code surface.txt}, the names that scripts and files rely on. No line ever leaves that file. */
class SurfaceTest {
    private static final String UNKNOWN = "zzzzzzzzzzzz";
    private static final Pattern VALID_KEYS =
            Pattern.compile("([\\w.]*)" + UNKNOWN + ": unknown key. Valid here: (.*)\\.");
    private static final String LISTENER = "[[listener]]; bind = '127.0.0.1:1'; ";
    private static final String BRIDGE = "[[bridge]]; name = 'b'; protocol = 'amqp'; address = 'a:1'; ";
    private static final String FORWARD = "[[bridge.forward]]; direction = 'out'; local = 'queue://q'; ";

    /** Each ends in a table whose keys are asked for. */
    private static final List<String> TABLES = List.of(
            "",
            "[[listener]]",
            LISTENER + "[listener.tls]",
            "[admin]",
            "[admin.tls]",
            "[limits]",
            "[store]; type = 'jdbc'; url = 'jdbc:h2:unused'",
            "[[route]]",
            "[[policy]]",
            "[auth]",
            "[[auth.user]]",
            "[[auth.rule]]",
            "[cluster]",
            "[cluster]; node = 'a'; members = { a = '127.0.0.1:2' }; [cluster.tls]",
            "[[bridge]]",
            BRIDGE + FORWARD + "[bridge.tls]",
            BRIDGE + "[[bridge.forward]]",
            "[plugin.xmpp]",
            "[plugin.jwt]",
            "[plugin.nats]",
            "[plugin.coap]");

    @TempDir
    Path folder;

    @Test
    void commandsAndOptions() throws IOException {
        List<String> lines = new ArrayList<>();
        Commands.OPTIONS.forEach((command, options) -> options.forEach(option -> lines.add(command + " " + option)));
        assertRecorded("option", lines);
    }

    @Test
    void configurationKeys() throws IOException {
        assertRecorded("key", TABLES.stream().flatMap(this::keysOf).toList());
    }

    @Test
    void routesAndTheFieldsOfTheirAnswers() throws IOException {
        List<String> routes = new ArrayList<>();
        List<String> fields = new ArrayList<>();
        try (Broker broker = new Broker().withoutLeakDetection().start()) {
            JsonNode api = broker.admin("/api/v1/openapi.json");
            api.get("paths")
                    .properties()
                    .forEach(path -> path.getValue()
                            .fieldNames()
                            .forEachRemaining(
                                    method -> routes.add(method.toUpperCase(Locale.ROOT) + " " + path.getKey())));
            api.at("/components/schemas")
                    .properties()
                    .forEach(schema -> addFields(schema.getKey(), schema.getValue(), fields));
        }
        routes.removeIf(route -> route.startsWith("PARAMETERS"));
        assertRecorded("field", fields);
        assertRecorded("route", routes);
    }

    private static void addFields(String path, JsonNode schema, List<String> fields) {
        schema.path("properties").properties().forEach(field -> {
            fields.add(path + "." + field.getKey());
            addFields(path + "." + field.getKey(), field.getValue(), fields);
        });
        if (schema.has("items")) {
            addFields(path, schema.get("items"), fields);
        }
    }

    private Stream<String> keysOf(String table) {
        try {
            Path file =
                    Files.writeString(folder.resolve("c.toml"), (table + "; " + UNKNOWN + " = 1").replace("; ", "\n"));
            Path plugins = table.matches(".*(nats|coap).*") ? OptionalPlugins.FOLDER : Checkout.file("plugins");
            String error = Broker.command("check", file, "--plugins", plugins).stderr();
            Matcher valid = VALID_KEYS.matcher(error);
            assertThat(valid.find())
                    .as("the valid keys of %s in: %s", table, error)
                    .isTrue();
            return Stream.of(valid.group(2).split(", ")).map(key -> valid.group(1) + key);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void assertRecorded(String kind, List<String> present) throws IOException {
        List<String> lines =
                present.stream().map(name -> kind + " " + name).sorted().toList();
        Files.write(Checkout.file("interop/target/surface-" + kind + ".txt"), lines);
        List<String> recorded = Files.readAllLines(Checkout.file("interop/src/test/resources/surface.txt")).stream()
                .filter(line -> line.startsWith(kind + " "))
                .toList();

        assertThat(recorded)
                .filteredOn(line -> !lines.contains(line))
                .as("what users have lost")
                .isEmpty();
        assertThat(lines)
                .filteredOn(line -> !recorded.contains(line))
                .as("what surface.txt has yet to list")
                .isEmpty();
    }
}
