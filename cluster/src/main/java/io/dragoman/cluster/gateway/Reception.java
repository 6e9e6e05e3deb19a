package io.dragoman.cluster.gateway;

import io.dragoman.api.message.Bytes;
import io.dragoman.api.session.SessionListener;
import io.dragoman.api.session.Settlement;
import io.dragoman.api.session.advanced.Watcher;
import io.dragoman.cluster.relay.Command;
import io.dragoman.cluster.relay.Notice;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Takes what partitions say unasked to the plugin's receivers, watchers and listener. Each partition fills the session's
 * window by itself, so the deliveries that together would overfill it wait here. Confined to the connection's thread.
 */
final class Reception {
    private static final long MAX_WAITING_BYTES = 8 << 20;
    private static final int MAX_RETURNING_TRANSACTIONS = 1000;

    private final Itinerary itinerary;
    private final SessionListener listener;
    private final Map<Long, ClusterConsumer> consumers = new HashMap<>();
    private final Map<Long, Watcher> watchers = new HashMap<>();
    private final Map<Bytes, Map<Key, Runnable>> returnsByTransaction = new LinkedHashMap<>();
    private final Valve forSubscriptions;
    private int freeTickets;
    private long lastNumber;
    private long waitingBytes;
    private boolean counting = true;

    private record Key(Leg leg, long delivery) {}

    Reception(Itinerary itinerary, SessionListener listener, int window) {
        this.itinerary = itinerary;
        this.listener = listener;
        freeTickets = window;
        forSubscriptions =
                new Valve(itinerary, this, delivery -> delivery.ticket() == 0 || freeTickets > 0, delivery -> {
                    freeTickets -= delivery.ticket() == 0 ? 0 : 1;
                    listener.deliver(delivery);
                });
    }

    Itinerary itinerary() {
        return itinerary;
    }

    long add(ClusterConsumer consumer) {
        consumers.put(++lastNumber, consumer);
        return lastNumber;
    }

    void removeConsumer(long number) {
        consumers.remove(number);
    }

    long numberOf(Watcher watcher) {
        for (Map.Entry<Long, Watcher> known : watchers.entrySet()) {
            if (known.getValue().equals(watcher)) {
                return known.getKey();
            }
        }
        watchers.put(++lastNumber, watcher);
        return lastNumber;
    }

    long forget(Watcher watcher) {
        long number = numberOf(watcher);
        watchers.remove(number);
        return number;
    }

    /**
     * Says what to do if a rollback gives a delivery back. Another connection may end the transaction unseen, so the
     * oldest are forgotten; a delivery of theirs that does return counts as failed.
     */
    void expectReturn(Bytes transaction, ClusterDelivery delivery, Runnable returned) {
        returnsByTransaction
                .computeIfAbsent(transaction, unused -> new HashMap<>())
                .put(new Key(delivery.leg(), delivery.number()), () -> delivery.restore(returned));
        if (returnsByTransaction.size() > MAX_RETURNING_TRANSACTIONS) {
            returnsByTransaction.remove(returnsByTransaction.keySet().iterator().next());
        }
    }

    void transactionEnded(Bytes transaction) {
        returnsByTransaction.remove(transaction);
    }

    void ticketFreed() {
        freeTickets++;
        forSubscriptions.openLater();
    }

    void countWaiting(long bytes) {
        if (counting) {
            waitingBytes += bytes;
            itinerary.gateway().countWaiting(bytes);
        }
    }

    void stopCounting() {
        countWaiting(-waitingBytes);
        counting = false;
    }

    boolean isBackedUp() {
        return waitingBytes > (itinerary.gateway().hasTooMuchWaiting() ? 0 : MAX_WAITING_BYTES);
    }

    /** The connection is closing. */
    void close() {
        consumers.values().forEach(ClusterConsumer::releaseWaiting);
    }

    void hear(Leg leg, Notice notice) {
        if (notice instanceof Notice.Delivered delivered) {
            leg.seen = delivered.number();
            ClusterConsumer consumer = consumers.get(delivered.consumer());
            if (consumer != null) {
                consumer.offer(new ClusterDelivery(this, leg, delivered, consumer));
            } else if (delivered.consumer() == Notice.SUBSCRIPTIONS) {
                forSubscriptions.offer(new ClusterDelivery(this, leg, delivered, null));
            }
        } else if (notice instanceof Notice.Watched watched) {
            leg.seen = watched.number();
            Watcher watcher = watchers.get(watched.watcher());
            if (watcher != null && watched.created()) {
                watcher.created(watched.address());
            } else if (watcher != null) {
                watcher.deleted(watched.address());
            }
        } else if (notice instanceof Notice.Demanded demanded) {
            leg.seen = demanded.number();
            listener.demanded(demanded.pattern(), demanded.demand());
        } else if (notice instanceof Notice.Returned returned) {
            takeBack(new Key(leg, returned.delivery()));
        } else if (notice instanceof Notice.ConsumerEnded ended && consumers.containsKey(ended.consumer())) {
            consumers.get(ended.consumer()).ended(ended.why());
        } else if (notice instanceof Notice.Deleted deleted) {
            listener.deleted(deleted.address());
        }
    }

    private void takeBack(Key key) {
        for (Map<Key, Runnable> returns : returnsByTransaction.values()) {
            Runnable restore = returns.remove(key);
            if (restore != null) {
                restore.run();
                return;
            }
        }
        itinerary.tell(key.leg, new Command.Settle(key.delivery, Settlement.FAIL));
    }
}
