package io.dragoman.interop.cluster;

import io.dragoman.interop.store.Stomp;
import io.dragoman.interop.support.Broker;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A STOMP sender that never leaves its node, and sends to each partition in turn. So every node always has a client to
 * make false promises to. Nobody reads its queues until the end: they must outlast all faults.
 */
final class Witness implements Worker.Visit {
    private final Broker node;
    private final List<Ledger> ledgers;

    Witness(String name, Broker node) {
        this.node = node;
        ledgers = IntStream.range(0, Placement.PARTITIONS)
                .mapToObj(partition -> new Ledger("witness-" + name + "-" + partition))
                .toList();
    }

    static String queueIn(int partition) {
        return Placement.nameIn(partition, "witnessed");
    }

    Ledger ledger(int partition) {
        return ledgers.get(partition);
    }

    /** Tells later whether a send to the partition that began after this call has been confirmed. */
    Watch watch(int partition) {
        return new Watch(ledger(partition), ledger(partition).next());
    }

    @Override
    public void run(Worker worker) throws InterruptedException {
        try (Stomp client = new Stomp(node.port())) {
            for (int turn = 0; worker.goesOnAfterRest(); turn++) {
                int partition = turn % ledgers.size();
                Ledger ledger = ledger(partition);
                int number = ledger.offer(1).get(0);
                client.send(queueIn(partition), ledger.body(number));
                ledger.confirm(number);
            }
        }
    }

    /** See {@link #watch}. */
    record Watch(Ledger ledger, int firstNumber) {
        boolean sawConfirmation() {
            return ledger.lastConfirmed() >= firstNumber;
        }
    }
}
