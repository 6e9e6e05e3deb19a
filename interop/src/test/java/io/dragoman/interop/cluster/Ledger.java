package io.dragoman.interop.cluster;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;

/**
 * What one sender knows of its messages to one destination, over all its connections. Any thread may use it.
 *
 * <p>Messages are numbered from 0, and are never sent again by the test. Those of a batch go out together on one
 * connection. Each is first written, may arrive once it is offered, and must arrive once it is confirmed.
 */
final class Ledger {
    private final String name;
    private final BitSet batchStarts = new BitSet();
    private final BitSet offered = new BitSet();
    private final BitSet confirmed = new BitSet();
    private int written;

    Ledger(String name) {
        this.name = name;
    }

    String name() {
        return name;
    }

    /** The numbers of a new batch. */
    synchronized List<Integer> write(int count) {
        batchStarts.set(written);
        written += count;
        return IntStream.range(written - count, written).boxed().toList();
    }

    synchronized void offer(List<Integer> numbers) {
        numbers.forEach(offered::set);
    }

    /** A new batch that is about to be sent, outside a transaction. */
    List<Integer> offer(int count) {
        List<Integer> numbers = write(count);
        offer(numbers);
        return numbers;
    }

    synchronized void confirm(int number) {
        confirmed.set(number);
    }

    /** Sizes vary, so that entries and segments end anywhere. */
    String body(int number) {
        return name + " " + number + " " + Integer.toString(number, 36).repeat(number * 37 % 200);
    }

    /** The number that the next message will have. */
    synchronized int next() {
        return written;
    }

    /** Or -1. */
    synchronized int lastConfirmed() {
        return confirmed.length() - 1;
    }

    synchronized BitSet confirmed() {
        return (BitSet) confirmed.clone();
    }

    synchronized boolean wasOffered(int number) {
        return offered.get(number);
    }

    /** A send that was given up may yet be stored, after those of the sender's next connection. No other may be late. */
    synchronized boolean mustPrecede(int earlier, int later) {
        return confirmed.get(earlier) || batchStarts.previousSetBit(later) <= earlier;
    }

    synchronized List<List<Integer>> batches() {
        List<List<Integer>> batches = new ArrayList<>();
        for (int number = 0; number < written; number++) {
            if (batchStarts.get(number)) {
                batches.add(new ArrayList<>());
            }
            batches.get(batches.size() - 1).add(number);
        }
        return batches;
    }
}
