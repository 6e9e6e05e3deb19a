package io.dragoman.microbench;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.Body;
import io.dragoman.api.message.Bytes;
import io.dragoman.api.message.Message;
import io.dragoman.server.Client;
import io.dragoman.server.Dragoman;
import io.dragoman.server.Inbox;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;

/**
 * Prints what a route, and each transformer, costs the kernel's thread for a message. The in-process client sends and
 * receives, so that thread does no other work. The arguments are the plugins folder, and any cases.
 */
public final class RouteCost {
    private static final String READING = "{\"temp\":21.5,\"humidity\":48,\"unit\":\"C\",\"ok\":true,"
            + "\"battery\":{\"level\":80,\"charging\":false},\"time\":1767225600000}";
    private static final String ENVELOPE = "{\"reply_to\":\"topic://replies.7\",\"correlation_id\":\"41\","
            + "\"properties\":{\"site\":\"oslo\"},\"body\":" + READING + "}";
    private static final String LARGE = "{\"temp\":1,\"all\":[" + (READING + ",").repeat(2300) + "0]}";
    private static final String TWO_FIELDS = "{ name = 'json-fields', fields = ['temp', 'battery.level'] }";
    private static final List<Case> CASES = List.of(
            new Case("no-route", null, READING),
            new Case("route", "", READING),
            new Case("two-fields", TWO_FIELDS, READING),
            new Case("all-fields", "'json-fields'", READING),
            new Case("unwrap", "'json-unwrap'", ENVELOPE),
            new Case("wrap", "'json-wrap'", READING),
            new Case("large-fields", TWO_FIELDS, LARGE));
    private static final int ROUNDS = 7;
    private static final int ROUND_BYTES = 12_000_000;

    /** The transform is empty for a plain route, and null for none. */
    private record Case(String name, String transform, String body) {}

    private RouteCost() {}

    public static void main(String[] arguments) throws InterruptedException {
        List<String> named = List.of(arguments).subList(1, arguments.length);
        List<Case> chosen = CASES.stream()
                .filter(each -> named.isEmpty() || named.contains(each.name))
                .toList();
        if (chosen.size() < named.size()) {
            System.err.println("The cases are " + CASES.stream().map(Case::name).toList());
            System.exit(2);
        }
        System.out.printf("%-16s%12s%12s%16s%n", "case", "body_bytes", "kernel_ns", "messages_per_s");
        for (Case each : chosen) {
            measure(each, Path.of(arguments[0]));
        }
    }

    private static void measure(Case measured, Path plugins) throws InterruptedException {
        String route = measured.transform == null
                ? ""
                : "[[route]]\nfrom = 'topic://in'\nto = 'queue://out'\nmode = 'move'\n"
                        + (measured.transform.isEmpty() ? "" : "transform = " + measured.transform + "\n");
        Message message = Message.to(Address.parse(route.isEmpty() ? "queue://out" : "topic://in"))
                .body(Body.untyped(Bytes.utf8(measured.body)))
                .build();
        int count = ROUND_BYTES / measured.body.length();
        long[] kernelNanos = new long[ROUNDS];
        long[] wallNanos = new long[ROUNDS];
        try (Dragoman broker = Dragoman.builder()
                        .configurationText(route + "[store]\ntype = 'memory'")
                        .pluginsFolder(plugins)
                        .onFreePorts()
                        .start();
                Client client = broker.connect()) {
            Inbox out = client.subscribe("queue://out");
            for (int round = 0; round < ROUNDS; round++) {
                kernelNanos[round] = -kernelCpuNanos();
                wallNanos[round] = -System.nanoTime();
                pass(message, count, client, out);
                wallNanos[round] += System.nanoTime();
                kernelNanos[round] += kernelCpuNanos();
            }
        }
        System.out.printf(
                "%-16s%,12d%,12d%,16d%n",
                measured.name,
                measured.body.length(),
                median(kernelNanos) / count,
                count * 1_000_000_000L / median(wallNanos));
    }

    /** It keeps a window of messages on their way, so that no backlog grows. */
    private static void pass(Message message, int count, Client client, Inbox out) throws InterruptedException {
        int ahead = Math.min(count / 10, 2000);
        for (int step = 0; step < count + ahead; step++) {
            if (step < count) {
                client.sendAsync(message);
            }
            if (step >= ahead) {
                out.receive(Duration.ofSeconds(30)).orElseThrow().accept();
            }
        }
    }

    private static long kernelCpuNanos() {
        Thread kernel = Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().matches("dragoman-(kernel|broker).*"))
                .findFirst()
                .orElseThrow();
        return ManagementFactory.getThreadMXBean().getThreadCpuTime(kernel.getId());
    }

    private static long median(long[] values) {
        return Arrays.stream(values).sorted().toArray()[values.length / 2];
    }
}
