package io.dragoman.interop.cluster;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.TreeSet;
import java.util.stream.IntStream;

/** What one receiver has had of one {@link Ledger}'s messages, and what is wrong with that. Any thread may use it. */
final class Reading {
    private final String receiver;
    private final Ledger ledger;
    private final List<Integer> firstArrivals = new ArrayList<>();
    private final BitSet received = new BitSet();
    private final BitSet settled = new BitSet();
    private final List<String> faults = new ArrayList<>();
    private final List<Integer> inDoubt = new ArrayList<>();
    private int repeats;

    Reading(String receiver, Ledger ledger) {
        this.receiver = receiver;
        this.ledger = ledger;
    }

    Ledger ledger() {
        return ledger;
    }

    synchronized void receive(int number, String body, boolean redelivered) {
        if (!ledger.wasOffered(number) || !body.equals(ledger.body(number))) {
            faults.add(fault(number, "was never sent like this"));
        } else if (settled.get(number)) {
            faults.add(fault(number, "came back after its settlement was confirmed"));
        } else if (!received.get(number)) {
            received.set(number);
            firstArrivals.add(number);
        } else if (redelivered) {
            repeats++;
        } else {
            faults.add(fault(number, "came again, and not as a redelivery"));
        }
    }

    /** The broker has confirmed that it is done with. */
    synchronized void settle(int number) {
        settled.set(number);
    }

    /**
     * A client is about to commit the transaction that passes the message on to this receiver. Like any send that is given
     * up, one whose commit is never answered may be late. Returns what to run once it has been answered.
     */
    synchronized Runnable doubt(Integer number) {
        inDoubt.add(number);
        return () -> {
            synchronized (this) {
                inDoubt.remove(number);
            }
        };
    }

    /** The highest number so far, or -1. */
    synchronized int highest() {
        return received.length() - 1;
    }

    /** Those that were marked as redelivered. */
    synchronized int repeats() {
        return repeats;
    }

    /** What no later arrival can mend. That includes a gap, since order must be kept. */
    synchronized List<String> faults() {
        List<String> all = new ArrayList<>(faults);
        TreeSet<Integer> before = new TreeSet<>();
        for (int number : firstArrivals) {
            Integer overtaker = before.higher(number);
            if (overtaker != null && !inDoubt.contains(number) && ledger.mustPrecede(number, overtaker)) {
                all.add(fault(number, "was overtaken by " + overtaker));
            }
            before.add(number);
        }
        unreceived()
                .filter(number -> number < highest() && !inDoubt.contains(number))
                .forEach(number -> all.add(loss(number)));
        return all;
    }

    /** All that is confirmed and has not come. */
    synchronized List<String> missing() {
        return unreceived().mapToObj(this::loss).toList();
    }

    /** The transactions of which only a part has come. Each is the batch of the same numbers in both ledgers. */
    static List<String> torn(Reading one, Reading other) {
        return one.ledger.batches().stream()
                .filter(batch -> (one.countOf(batch) + other.countOf(batch)) % (2L * batch.size()) != 0)
                .map(batch -> "of the transaction %s, %s has %d and %s has %d"
                        .formatted(batch, one.receiver, one.countOf(batch), other.receiver, other.countOf(batch)))
                .toList();
    }

    @Override
    public String toString() {
        return "%s has %s up to %d of %d".formatted(receiver, ledger.name(), highest(), ledger.lastConfirmed());
    }

    private synchronized long countOf(List<Integer> numbers) {
        return numbers.stream().filter(received::get).count();
    }

    private IntStream unreceived() {
        BitSet numbers = ledger.confirmed();
        numbers.andNot(received);
        return numbers.stream();
    }

    private String loss(int number) {
        return fault(number, "was confirmed and has not come");
    }

    private String fault(int number, String what) {
        return "at " + receiver + ", " + ledger.name() + " " + number + " " + what;
    }
}
