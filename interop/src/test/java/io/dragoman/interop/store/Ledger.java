package io.dragoman.interop.store;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** What the clients of one queue know, over many lives of a broker. Its messages are numbered from 0. */
final class Ledger {
    private final String queue;
    private final BitSet confirmed = new BitSet();
    private final BitSet received = new BitSet();
    private final BitSet receivedInThisLife = new BitSet();
    private final BitSet settled = new BitSet();
    private final List<String> faults = new ArrayList<>();
    private int attempts;

    Ledger(String queue) {
        this.queue = queue;
    }

    String queue() {
        return queue;
    }

    /** The number of a message that is about to be sent. */
    synchronized int attempt() {
        return attempts++;
    }

    /** Sizes vary, so that batches end anywhere in a segment. */
    String body(int number) {
        return number + " " + (queue + number).repeat(number * 37 % 200);
    }

    synchronized void confirm(int number) {
        confirmed.set(number);
    }

    synchronized int confirmedCount() {
        return confirmed.cardinality();
    }

    /** Returns the message's number. */
    synchronized int receive(String body) {
        int number = Integer.parseInt(body.substring(0, body.indexOf(' ')));
        check(number < attempts && body.equals(body(number)), number, "was never sent like this");
        check(!settled.get(number), number, "came back after its settlement was confirmed");
        check(!receivedInThisLife.get(number), number, "came twice from one broker");
        check(received.get(number) || number >= received.length(), number, "was overtaken");
        received.set(number);
        receivedInThisLife.set(number);
        return number;
    }

    synchronized void settle(int number) {
        settled.set(number);
    }

    synchronized void brokerEnded() {
        receivedInThisLife.clear();
        assertThat(faults).as("faults in %s", queue).isEmpty();
    }

    synchronized BitSet received() {
        return (BitSet) received.clone();
    }

    /** Call once the queue has been drained. */
    synchronized void assertNothingIsLost() {
        BitSet lost = (BitSet) confirmed.clone();
        lost.andNot(received);
        assertThat(faults).as("faults in %s", queue).isEmpty();
        assertThat(confirmed.stream()).as("confirmed in %s", queue).isNotEmpty();
        assertThat(lost.stream()).as("lost from %s", queue).isEmpty();
    }

    private void check(boolean holds, int number, String otherwise) {
        if (!holds) {
            faults.add(number + " " + otherwise);
        }
    }
}
