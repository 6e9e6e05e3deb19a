package io.dragoman.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.dragoman.kernel.journal.JournalTarget;
import io.dragoman.server.network.FirstBytesTarget;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;

/** The targets by name, as Jazzer and the script {@code fuzz/run} use them. */
public final class Fuzz {
    static final List<String> NAMES = List.of(
            "mqtt",
            "amqp",
            "stomp",
            "openwire",
            "xmpp",
            "nats",
            "coap",
            "first-bytes",
            "proxy",
            "selector",
            "address",
            "configuration",
            "journal");

    private static Target chosen;

    private Fuzz() {}

    static Target target(String name) {
        return switch (name) {
            case "mqtt" -> new ProtocolTarget(new MqttScript());
            case "amqp" -> new ProtocolTarget(new AmqpScript());
            case "stomp" -> new ProtocolTarget(new StompScript());
            case "openwire" -> new ProtocolTarget(new OpenWireScript());
            case "xmpp" -> new ProtocolTarget(new XmppScript());
            case "nats" -> new ProtocolTarget(new NatsScript());
            case "coap" -> new ProtocolTarget(new CoapScript());
            case "first-bytes" -> new FirstBytesTarget(false);
            case "proxy" -> new FirstBytesTarget(true);
            case "selector" -> new SelectorTarget();
            case "address" -> new AddressTarget();
            case "configuration" -> new ConfigurationTarget();
            case "journal" -> new JournalTarget();
            default -> throw new IllegalArgumentException("the targets are " + NAMES + ", not " + name);
        };
    }

    public static void fuzzerInitialize(String[] arguments) {
        chosen = target(arguments[0]);
    }

    public static void fuzzerTestOneInput(byte[] input) throws Exception {
        chosen.accepts(input);
    }

    /** {@code prepare TARGET FOLDER} writes seeds and a dictionary there, and {@code replay TARGET FILE} runs one input. */
    public static void main(String[] arguments) throws Exception {
        Target target = target(arguments[1]);
        Path path = Path.of(arguments[2]);
        if (arguments[0].equals("replay")) {
            System.out.println(target.accepts(Files.readAllBytes(path)) ? "taken" : "refused");
            return;
        }
        Path corpus = Files.createDirectories(path.resolve("corpus"));
        List<byte[]> seeds = target.seeds();
        for (int i = 0; i < seeds.size(); i++) {
            Files.write(corpus.resolve("seed-" + i), seeds.get(i));
        }
        HexFormat escapes = HexFormat.of().withPrefix("\\x");
        Files.write(
                path.resolve("dictionary"),
                target.words().stream()
                        .map(word -> '"' + escapes.formatHex(word.getBytes(ISO_8859_1)) + '"')
                        .toList());
    }
}
