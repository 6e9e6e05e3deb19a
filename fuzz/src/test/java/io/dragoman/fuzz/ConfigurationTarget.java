package io.dragoman.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.dragoman.server.config.Configuration;
import io.dragoman.server.config.ConfigurationException;
import io.dragoman.xmpp.XmppProtocol;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;

/** A configuration file, in a folder where it is the only one. Each refusal must name it. */
final class ConfigurationTarget implements Target {
    /** Whatever might spell the name of a file outside that folder. */
    private static final Pattern ESCAPE = Pattern.compile("[\"']\\s*/|\\.\\.|\\\\[uUx\\s]");

    private static final String NETWORK = """
            [[listener]]
            bind = "127.0.0.1:${PORT}"
            protocols = ["mqtt", "xmpp"]
            allowed_origins = ["https://app.example:8443"]
            proxy_protocol = true
            [admin]
            bind = "[::1]:0"
            [limits]
            max_message_size = "1.5 mb"
            handshake_timeout = "10 s"
            max_connections = 1_000
            [store]
            segment_size = 0x10000
            [plugin.xmpp]
            domain = 'chat.example'
            """;

    private static final String ROUTES = """
            [[route]]
            from = "topic://sensors.{device}.>" # é
            to = ["queue://a.{device}", "topic://b"]
            mode = "Move"
            selector = "level = 'alarm'"
            group = "{device}"
            properties = { device = "{device}" }
            content_type = "application/json"
            [[route]]
            from = "topic://b"
            to = "queue://c"
            """;

    private static final String POLICIES = """
            [[policy]]
            match = "topic://PRICES.>"
            pending_limit_multiplier = 2.5
            eviction = "unique-property"
            eviction_property = "STOCK"
            recovery = "timed"
            recovery_duration = "10s"
            events = ["consumed"]
            [[policy]]
            match = "queue://*"
            max_messages = 9
            when_full = "reject"
            dead_letter = "queue://DLQ"
            """;

    private static final String USERS = """
            [auth]
            allow_anonymous = true
            """;

    private final Path file;

    ConfigurationTarget() {
        Objects.requireNonNull(System.getProperty("jdk.net.hosts.file"), "host names would be sent to a name server");
        try {
            Path folder = Files.createTempDirectory("fuzz");
            file = folder.resolve("c.toml");
            folder.toFile().deleteOnExit();
            file.toFile().deleteOnExit();
        } catch (IOException unwritable) {
            throw new UncheckedIOException(unwritable);
        }
    }

    @Override
    public boolean accepts(byte[] input) throws IOException {
        if (ESCAPE.matcher(new String(input, ISO_8859_1).replaceAll("[^\\x01-\\x7F]", ""))
                .find()) {
            return false;
        }
        Files.write(file, input);
        try {
            Configuration.read(file, Map.of("PORT", "1"), Map.of("xmpp", List.of(new XmppProtocol())));
            return true;
        } catch (ConfigurationException refused) {
            if (!refused.getMessage().startsWith(file.toString())) {
                throw refused;
            }
            return false;
        }
    }

    @Override
    public List<byte[]> seeds() {
        return List.of(
                NETWORK.getBytes(UTF_8),
                ROUTES.getBytes(UTF_8),
                POLICIES.getBytes(UTF_8),
                USERS.getBytes(UTF_8),
                ROUTES.replace("\n", "\r\n").getBytes(UTF_16));
    }

    @Override
    public List<String> words() {
        return List.of(
                ("tls={ certificate= key= keystore= password= client_ca= 'c.toml' pending_limit= spool_limit= ttl="
                                + " recovery_count= priority= max_size= max_deliveries= redelivery_delay= compression= journal="
                                + " journals= type= sync= encryption_key= persistent= exclusive= max_input_memory= true"
                                + " \"\"\" ''' $${ nan -inf 1e400 9223372036854775807 1979-05-27T07:32:00Z 07:32:00"
                                + " \u00ef\u00bb\u00bf \u00e2\u0080\u009c [[[[[[[[ {a={a={a= a.a.a.a.")
                        .split(" "));
    }
}
