package io.dragoman.cluster.gateway;

import static java.util.Objects.requireNonNull;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.AddressPattern;
import io.dragoman.api.session.Completion;
import io.dragoman.api.session.Consumer;
import io.dragoman.api.session.ConsumerOptions;
import io.dragoman.api.session.Receiver;
import io.dragoman.api.session.Refusal;
import io.dragoman.api.session.Settlement;
import io.dragoman.api.session.SubscriptionName;
import io.dragoman.cluster.gateway.Exchange.Pace;
import io.dragoman.cluster.relay.Command;
import io.dragoman.cluster.relay.Findings;
import io.dragoman.cluster.wire.ApiCodecs;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A consumer with a part in each partition that its sources reach. Nobody knows which part will have the next message, so
 * each is granted all the credit that is left. What comes beyond it waits here, and the parts' credit is then taken back.
 * Confined to the connection's thread.
 */
final class ClusterConsumer implements Consumer {
    private final ClusterSession session;
    private final Itinerary itinerary;
    private final ConsumerOptions options;
    private final Receiver receiver;
    private final long number;
    private final Map<Integer, Part> parts = new TreeMap<>();
    private final List<Integer> partitions;
    private final Valve valve;
    private long allowed;
    private long delivered;
    private long grants;
    private boolean reinedIn;

    /** Whether the plugin may still hear of it. */
    private boolean open = true;

    /** Whether the partitions still have its parts. */
    private boolean live = true;

    private static final class Part {
        final List<AddressPattern> sources = new ArrayList<>(1);

        /** How many of its deliveries have come. */
        long received;

        /** The number of the last that the plugin was shown. */
        long lastSeen;
    }

    ClusterConsumer(ClusterSession session, ConsumerOptions options, Receiver receiver) {
        this.session = session;
        this.options = options;
        this.receiver = receiver;
        itinerary = session.itinerary();
        number = session.reception().add(this);
        for (AddressPattern source : Stream.concat(Stream.of(options.source()), options.furtherSources().stream())
                .toList()) {
            // A named subscription has one source. One partition is to see them all, and say so.
            for (int partition : session.span(options.name() == null ? source : options.source())) {
                parts.computeIfAbsent(partition, unused -> new Part()).sources.add(source);
            }
        }
        partitions = List.copyOf(parts.keySet());
        valve = new Valve(
                itinerary, session.reception(), delivery -> parts.size() == 1 || delivered < allowed, this::deliver);
    }

    ClusterConsumer start(Completion completion) {
        // A durable subscription of this name with another source may be in any other partition.
        SubscriptionName replaced = options.durable() ? options.name() : null;
        session.keep(partitions);
        itinerary.submit(
                replaced == null ? partitions : session.everywhere(),
                Pace.BARRIER,
                Itinerary.REQUEST_BYTES,
                exchange -> {
                    if (replaced == null) {
                        exchange.ask(
                                partitions,
                                this::consumeIn,
                                answers -> started(exchange, answers.refusal(), List.of(), completion));
                    } else {
                        startDurable(replaced, exchange, completion);
                    }
                });
        return this;
    }

    @Override
    public void allow(long totalDeliveries) {
        allowed = totalDeliveries;
        grants++;
        reinedIn = false;
        grant(totalDeliveries);
        valve.openLater();
    }

    @Override
    public void drain(Completion completion) {
        long grant = grants;
        itinerary.submit(
                partitions,
                Pace.UNORDERED,
                Itinerary.REQUEST_BYTES,
                exchange -> exchange.ask(
                        partitions,
                        live ? new Command.Drain(number) : new Command.Sync(),
                        answers -> exchange.finish(() -> {
                            valve.open();
                            if (grant == grants) {
                                withdrawCredit();
                            }
                            completion.done(answers.refusal());
                        })));
    }

    @Override
    public void close(Settlement unsettled, Completion completion) {
        Map<Integer, Long> seen = new HashMap<>();
        partitions.forEach(partition -> seen.put(partition, part(partition).lastSeen));
        stop();
        itinerary.submit(
                partitions,
                Pace.BARRIER,
                Itinerary.REQUEST_BYTES,
                exchange -> closeParts(
                        exchange,
                        unsettled,
                        partition -> requireNonNull(seen.get(partition)),
                        () -> exchange.finish(completion, null)));
    }

    boolean isOpen() {
        return open;
    }

    void offer(ClusterDelivery delivery) {
        part(delivery.leg().partition).received++;
        valve.offer(delivery);
        if (!reinedIn && valve.size() > 0 && delivered + valve.size() >= allowed) {
            reinedIn = true;
            grant(allowed);
        }
    }

    /** One of its parts has ended, and so must the rest. */
    void ended(Refusal why) {
        close(Settlement.RELEASE, Completion.IGNORED);
        receiver.ended(why);
    }

    /** Gives back what the plugin has not been shown. */
    void releaseWaiting() {
        valve.empty(delivery -> delivery.settle(Settlement.RELEASE));
    }

    /** Each part may send what is left once all that waits here has been delivered. */
    private void grant(long totalDeliveries) {
        itinerary.inOrder(partitions, () -> {
            long credit = Math.max(0, Math.min(totalDeliveries - delivered - valve.size(), Long.MAX_VALUE / 2));
            for (int partition : live ? partitions : List.<Integer>of()) {
                itinerary.leg(partition).tell(new Command.Allow(number, part(partition).received + credit));
            }
        });
    }

    private Command consumeIn(int partition) {
        return new Command.Consume(number, ApiCodecs.withSources(options, part(partition).sources));
    }

    private void startDurable(SubscriptionName name, Exchange exchange, Completion completion) {
        List<Integer> others = session.everywhere().stream()
                .filter(partition -> !parts.containsKey(partition))
                .toList();
        exchange.ask(
                partitions,
                new Command.FindDurable(name),
                before -> exchange.ask(partitions, this::consumeIn, answers -> {
                    List<Integer> created = answers.agreed().stream()
                            .filter(partition -> before.found(Findings::durables, (found, at) -> at.equals(partition))
                                    .noneMatch(found -> found.source().equals(options.source())))
                            .toList();
                    Refusal refusal = answers.refusal();
                    exchange.ask(
                            refusal == null ? others : List.of(),
                            new Command.DeleteDurable(name),
                            deleted -> started(
                                    exchange,
                                    refusal == null ? deleted.refusalOtherThan(Refusal.Reason.NOT_FOUND) : refusal,
                                    created,
                                    completion));
                }));
    }

    /** After a refusal, the durable parts that this request has created are deleted again. */
    private void started(Exchange exchange, @Nullable Refusal refusal, List<Integer> created, Completion completion) {
        if (refusal == null) {
            exchange.finish(completion, null);
            return;
        }
        stop();
        closeParts(
                exchange,
                Settlement.RELEASE,
                partition -> 0L,
                () -> exchange.ask(
                        created,
                        partition -> new Command.DeleteDurable(requireNonNull(options.name())),
                        undone -> exchange.finish(completion, refusal)));
    }

    private void closeParts(Exchange exchange, Settlement unsettled, IntFunction<Long> seen, Runnable then) {
        boolean wasLive = live;
        live = false;
        exchange.ask(
                partitions,
                partition -> wasLive
                        ? new Command.CloseConsumer(number, unsettled, seen.apply(partition))
                        : new Command.Sync(),
                answers -> {
                    partitions.forEach(partition -> exchange.leg(partition).holds -= wasLive ? 1 : 0);
                    then.run();
                });
    }

    private void stop() {
        open = false;
        session.reception().removeConsumer(number);
        // They are later than the last that was seen, so closing the parts releases them.
        valve.empty(delivery -> {});
    }

    private void deliver(ClusterDelivery delivery) {
        part(delivery.leg().partition).lastSeen = delivery.number();
        delivered++;
        receiver.deliver(delivery);
    }

    /** What is left over may be what another consumer is waiting for. */
    private void withdrawCredit() {
        allowed = Math.min(allowed, delivered);
        if (!options.browse() && (options.shared() || options.source().kind() == Address.Kind.QUEUE)) {
            releaseWaiting();
        }
    }

    private Part part(int partition) {
        return requireNonNull(parts.get(partition));
    }
}
