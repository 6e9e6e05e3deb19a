package io.dragoman.server.cli;

import java.io.IOException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Starts a trace on the admin port, prints its events as they come, and removes it. */
@Command(
        name = "trace",
        description = {
            "Shows what happens to each message, as it happens.",
            "Each step is one line: received, routed, stored, delivered, settled, expired, discarded and so on. "
                    + "A message and its copies have one number."
        },
        footer = "%nExample:%n  dragoman trace 'topic://sensors.>' --for 5m",
        abbreviateSynopsis = true,
        sortOptions = false)
final class TraceCommand implements Callable<Integer> {
    private static final long POLL_MILLIS = 200;
    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("HH:mm:ss.SSSX", Locale.ROOT).withZone(ZoneOffset.UTC);

    @Parameters(arity = "0..1", paramLabel = "PATTERN", description = "Only these addresses. Default: all.")
    private @Nullable String pattern;

    @Option(names = "--client", paramLabel = "ID", order = 1, description = "Only this client's messages.")
    private @Nullable String clientId;

    @Option(names = "--for", paramLabel = "TIME", order = 2, description = "How long, up to 1h. Default: 1m.")
    private String duration = "1m";

    @Mixin
    private AdminOptions admin = new AdminOptions();

    @Mixin
    private Printer printer = new Printer();

    @Override
    public Integer call() throws IOException, InterruptedException {
        Map<String, Object> request = new LinkedHashMap<>();
        request.put("seconds", (Arguments.duration("--for", duration).toMillis() + 999) / 1000);
        if (pattern != null) {
            request.put("address", Arguments.pattern(pattern));
        }
        if (clientId != null) {
            request.put("client", clientId);
        }
        AdminClient client = admin.connect();
        String path = "traces/" + client.request("POST", "traces", request).get("id");
        try (LastWord removal = LastWord.of(() -> remove(client, path))) {
            Printer.remark("Tracing " + Objects.requireNonNullElse(pattern, "all addresses") + " for " + duration);
            try {
                follow(client, path, removal);
            } catch (CommandFailure refused) {
                // After Ctrl-C, the trace is gone because this command removed it.
                if (!removal.endsWithin(0)) {
                    throw refused;
                }
            }
        }
        return ExitCode.OK;
    }

    private void follow(AdminClient client, String path, LastWord removal) throws IOException, InterruptedException {
        Object cursor = null;
        while (true) {
            Map<?, ?> page = client.page(path, cursor, null);
            if (page.get("missed") instanceof Number missed && missed.longValue() > 0) {
                Printer.remark(missed + " events came too fast to be shown. Narrow the pattern, or name a --client.");
            }
            List<Map<?, ?>> events = AdminClient.objects(page, "items");
            events.forEach(this::print);
            cursor = page.get("next");
            if (events.isEmpty() && (!Boolean.TRUE.equals(page.get("active")) || removal.endsWithin(POLL_MILLIS))) {
                return;
            }
        }
    }

    private void print(Map<?, ?> event) {
        if (printer.wantsJson()) {
            printer.json(event);
            return;
        }
        String time = event.get("time") instanceof Number at ? TIME.format(Instant.ofEpochMilli(at.longValue())) : "";
        String rest = Stream.of("address", "protocol", "client", "detail")
                .map(key -> Objects.toString(event.get(key), ""))
                .filter(part -> !part.isEmpty())
                .collect(Collectors.joining("  "));
        printer.line(
                String.format(Locale.ROOT, "%s  #%-5s %-13s  %s", time, event.get("message"), event.get("step"), rest));
    }

    private static void remove(AdminClient client, String path) {
        try {
            client.request("DELETE", path, null);
        } catch (IOException | CommandFailure ignored) {
            // A trace also ends by itself.
        }
    }
}
