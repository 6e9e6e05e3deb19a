package io.dragoman.interop.cluster;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BiFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Enters what one consumer gets, from any of its senders, in their {@link Reading}s. Any thread may use it. */
final class Receiver {
    private static final Pattern BODY = Pattern.compile("(\\S+) (\\d{1,9}) .*");

    private final String name;
    private final Map<String, Reading> readings = new LinkedHashMap<>();
    private final List<String> complaints = new CopyOnWriteArrayList<>();

    Receiver(String name, List<Ledger> senders) {
        this.name = name;
        senders.forEach(ledger -> readings.put(ledger.name(), new Reading(name, ledger)));
    }

    /** Returns what to run once the broker has confirmed the message's settlement. */
    Runnable receive(String body, boolean redelivered) {
        return lookUp(body, (reading, number) -> {
            reading.receive(number, body, redelivered);
            return () -> reading.settle(number);
        });
    }

    /** See {@link Reading#doubt}. */
    Runnable doubt(String body) {
        return lookUp(body, Reading::doubt);
    }

    void complain(String what) {
        complaints.add("at " + name + ", " + what);
    }

    Collection<Reading> readings() {
        return readings.values();
    }

    Reading readingOf(Ledger ledger) {
        return readings.get(ledger.name());
    }

    /** What is wrong for certain, even while messages are under way. */
    List<String> faults() {
        return Stream.concat(complaints.stream(), readings().stream().flatMap(reading -> reading.faults().stream()))
                .toList();
    }

    /** All that is confirmed and has not come. */
    List<String> missing() {
        return readings().stream()
                .flatMap(reading -> reading.missing().stream())
                .toList();
    }

    private Runnable lookUp(String body, BiFunction<Reading, Integer, Runnable> found) {
        Matcher parts = BODY.matcher(body);
        Reading reading = parts.matches() ? readings.get(parts.group(1)) : null;
        if (reading == null) {
            complain("came what none of its senders sent: " + body);
            return () -> {};
        }
        return found.apply(reading, Integer.valueOf(parts.group(2)));
    }
}
