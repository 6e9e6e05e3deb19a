package io.dragoman.server.cli;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.Bytes;
import io.dragoman.kernel.KernelSettings;
import io.dragoman.server.client.Endpoint;
import io.dragoman.server.client.Measurement;
import io.dragoman.server.client.Sending;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Sends one message, or a load of them, to a listener. */
@Command(
        name = "send",
        description = {
            "Sends a message, or many, and times their confirmations.",
            "The body is the argument, or random bytes with --size, or else all of stdin."
        },
        footer = {
            "%nExamples:",
            "  dragoman send queue://orders 'one pizza' --header priority=7",
            "  dragoman send queue://load --count 100000 --size 1KB --clients 4"
        },
        abbreviateSynopsis = true,
        sortOptions = false)
final class SendCommand implements Callable<Integer> {
    private static final Set<String> OWN_HEADERS = Set.of("destination", "content-length", "receipt", "transaction");

    @Parameters(index = "0", paramLabel = "ADDRESS", description = "Such as queue://orders or topic://sensors.7.temp.")
    private String address = "";

    @Parameters(index = "1", arity = "0..1", paramLabel = "BODY", description = "The text to send.")
    private @Nullable String text;

    @Option(
            names = {"-H", "--header"},
            paramLabel = "NAME=VALUE",
            order = 1,
            description = "A property, or a STOMP header such as content-type, priority, reply-to or correlation-id.")
    private Map<String, String> headers = new LinkedHashMap<>();

    @Option(names = "--transient", order = 2, description = "Do not have it stored. Default: it is persistent.")
    private boolean unstored;

    @Option(names = "--count", paramLabel = "N", order = 10, description = "How many to send in all. Default: 1.")
    private long count = 1;

    @Option(
            names = "--size",
            paramLabel = "SIZE",
            order = 11,
            description = "Send this many random bytes, such as 256 or 4KB, with the time for receive to measure from.")
    private @Nullable String size;

    @Option(
            names = "--window",
            paramLabel = "N",
            order = 30,
            description = "How many messages a client may have unconfirmed. Default: 1000.")
    private int window = 1000;

    @Option(
            names = "--timeout",
            paramLabel = "TIME",
            order = 31,
            description = "Fail if no confirmation comes for this long. Default: 30s.")
    private String timeout = "30s";

    @Mixin
    private LoadOptions load = new LoadOptions();

    @Mixin
    private Printer printer = new Printer();

    @Override
    public Integer call() throws IOException {
        Address destination = Arguments.address(address);
        Sending.Terms terms = new Sending.Terms(
                Arguments.within("--count", count, 1, Long.MAX_VALUE),
                load.clients(),
                load.perSecond(),
                (int) Arguments.within("--window", window, 1, 65_536),
                Arguments.duration("--timeout", timeout));
        Endpoint endpoint = load.endpoint();
        Bytes body = body();
        Measurement measurement = new Measurement();
        Sending sending = new Sending(destination, allHeaders(body), body, size != null, terms, measurement);
        try (LastWord unused = LastWord.of(() -> report(destination, measurement))) {
            sending.run(endpoint, Printer.progress("Sending"));
        }
        return ExitCode.OK;
    }

    private void report(Address destination, Measurement measurement) {
        if (measurement.messages() == 0) {
            return;
        }
        if (count == 1 && !printer.wantsJson()) {
            printer.line("Sent to " + destination + ".");
        } else {
            printer.fields(measurement.figures());
        }
    }

    @SuppressWarnings("SystemConsoleNull") // It is null without a terminal on both JDK 17 and 25.
    private Bytes body() throws IOException {
        if (text != null && size != null) {
            throw CommandFailure.mistake("give either a body or --size");
        }
        if (text != null) {
            return Bytes.utf8(text);
        }
        if (size != null) {
            // Random, so that a policy's compression cannot flatter the figures.
            byte[] random = new byte[Arguments.bodySize(size)];
            new SplittableRandom().nextBytes(random);
            return Bytes.wrap(random);
        }
        if (System.console() != null) {
            Printer.remark("Type the body, and end it with Ctrl-D.");
        }
        byte[] piped = System.in.readNBytes(KernelSettings.MAX_MESSAGE_BYTES);
        if (piped.length == KernelSettings.MAX_MESSAGE_BYTES && System.in.read() >= 0) {
            throw CommandFailure.mistake("stdin holds more than any message can");
        }
        return Bytes.wrap(piped);
    }

    private Map<String, String> allHeaders(Bytes body) {
        for (String name : headers.keySet()) {
            if (name.isEmpty() || OWN_HEADERS.contains(name)) {
                throw CommandFailure.mistake("--header cannot set \"" + name + "\"");
            }
        }
        Map<String, String> all = new LinkedHashMap<>(headers);
        if (!unstored) {
            all.putIfAbsent("persistent", "true");
        }
        if (size == null && !all.containsKey("content-type") && body.isUtf8()) {
            all.putIfAbsent("amq-msg-type", "text");
        }
        return all;
    }
}
