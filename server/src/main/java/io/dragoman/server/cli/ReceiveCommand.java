package io.dragoman.server.cli;

import io.dragoman.api.message.AddressPattern;
import io.dragoman.api.message.Bytes;
import io.dragoman.kernel.journal.Progress;
import io.dragoman.server.client.Endpoint;
import io.dragoman.server.client.Frame;
import io.dragoman.server.client.Measurement;
import io.dragoman.server.client.Receiving;
import java.io.IOException;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Takes messages from a listener, to print them or to measure them. */
@Command(
        name = "receive",
        description = {
            "Takes messages, and prints or measures them.",
            "Each is one line, and is acknowledged once it is printed. It ends after --count or --timeout, "
                    + "or on Ctrl-C."
        },
        footer = {
            "%nExamples:",
            "  dragoman receive 'topic://sensors.>' --json",
            "  dragoman receive queue://load --count 100000 --size 1KB --clients 4"
        },
        abbreviateSynopsis = true,
        sortOptions = false)
final class ReceiveCommand implements Callable<Integer> {
    /** They concern the frame, and say nothing of the message. */
    private static final Set<String> FRAME_HEADERS = Set.of("subscription", "ack", "content-length", "amq-msg-type");

    @Parameters(paramLabel = "PATTERN", description = "Such as queue://orders or 'topic://sensors.>'.")
    private String pattern = "";

    @Option(names = "--selector", paramLabel = "SQL", order = 1, description = "Only the messages that match.")
    private @Nullable String selector;

    @Option(names = "--raw", order = 2, description = "Write each body as it is, with no escapes and no line end.")
    private boolean raw;

    @Option(names = "--quiet", order = 3, description = "Print only throughput and latency, at the end.")
    private boolean quiet;

    @Option(names = "--count", paramLabel = "N", order = 10, description = "Stop after this many, in all.")
    private @Nullable Long count;

    @Option(
            names = "--size",
            paramLabel = "SIZE",
            order = 11,
            description = "Like --quiet, but a body of any other size is left where it is, and fails the run.")
    private @Nullable String size;

    @Option(
            names = "--prefetch",
            paramLabel = "N",
            order = 30,
            description = "How many messages a client may have unacknowledged. Default: 1000.")
    private int prefetch = 1000;

    @Option(
            names = "--timeout",
            paramLabel = "TIME",
            order = 31,
            description = "Stop when no message has come for this long, such as 5s. Short of --count, that fails.")
    private @Nullable String timeout;

    @Mixin
    private LoadOptions load = new LoadOptions();

    @Mixin
    private Printer printer = new Printer();

    private int expectedBytes = -1;
    private volatile boolean subscribed;

    @Override
    public Integer call() throws IOException {
        AddressPattern source = Arguments.pattern(pattern);
        if (size != null) {
            expectedBytes = Arguments.bodySize(size);
            quiet = true;
        }
        if (raw && (quiet || printer.wantsJson())) {
            throw CommandFailure.mistake("--raw does not go with --json, --quiet or --size");
        }
        Receiving.Terms terms = new Receiving.Terms(
                count == null ? 0 : Arguments.within("--count", count, 1, Long.MAX_VALUE),
                load.clients(),
                load.perSecond(),
                (int) Arguments.within("--prefetch", prefetch, 1, 32_768),
                selector,
                timeout == null ? null : Arguments.duration("--timeout", timeout));
        Endpoint endpoint = load.endpoint();
        Measurement measurement = new Measurement();
        try (LastWord unused = LastWord.of(() -> report(measurement))) {
            new Receiving(source, terms, measurement, this::handle)
                    .run(
                            endpoint,
                            quiet ? Printer.progress("Receiving") : Progress.IGNORED,
                            () -> announce(source, endpoint));
        }
        if (measurement.messages() < terms.count()) {
            throw CommandFailure.failed(
                    measurement.messages() + " of " + count + " messages came, and then none for " + timeout);
        }
        return ExitCode.OK;
    }

    private void announce(AddressPattern source, Endpoint endpoint) {
        subscribed = true;
        Printer.remark("Receiving from " + source + " at " + endpoint);
    }

    private void report(Measurement measurement) {
        if (quiet && (subscribed || measurement.messages() > 0)) {
            printer.fields(measurement.figures());
        }
    }

    private void handle(Frame message) {
        int sizeBytes = message.body().length;
        if (expectedBytes >= 0 && sizeBytes != expectedBytes) {
            throw CommandFailure.failed("a body has " + sizeBytes + " bytes, and --size says " + expectedBytes);
        }
        if (!quiet) {
            print(message);
        }
    }

    private synchronized void print(Frame message) {
        if (raw) {
            printer.raw(message.body());
            return;
        }
        Bytes body = Bytes.wrap(message.body());
        boolean text = body.isUtf8();
        String content = text ? body.text() : Base64.getEncoder().encodeToString(message.body());
        if (!printer.wantsJson()) {
            printer.line(text ? content : "base64:" + content);
            return;
        }
        Map<String, String> headers = message.headers();
        headers.keySet().removeAll(FRAME_HEADERS);
        Map<String, Object> json = new LinkedHashMap<>();
        json.put("headers", headers);
        json.put("encoding", text ? "text" : "base64");
        json.put("body", content);
        printer.json(json);
    }
}
