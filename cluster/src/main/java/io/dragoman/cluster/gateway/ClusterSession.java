package io.dragoman.cluster.gateway;

import io.dragoman.api.access.Right;
import io.dragoman.api.message.Address;
import io.dragoman.api.message.AddressPattern;
import io.dragoman.api.message.Bytes;
import io.dragoman.api.message.Message;
import io.dragoman.api.session.Completion;
import io.dragoman.api.session.Consumer;
import io.dragoman.api.session.ConsumerOptions;
import io.dragoman.api.session.Receiver;
import io.dragoman.api.session.Refusal;
import io.dragoman.api.session.SessionListener;
import io.dragoman.api.session.SessionOptions;
import io.dragoman.api.session.SubscriptionName;
import io.dragoman.api.session.Transaction;
import io.dragoman.api.session.advanced.Branch;
import io.dragoman.api.session.advanced.Listing;
import io.dragoman.api.session.advanced.Lookup;
import io.dragoman.api.session.advanced.Serial;
import io.dragoman.api.session.advanced.Subscription;
import io.dragoman.api.session.advanced.Watcher;
import io.dragoman.cluster.gateway.Exchange.Pace;
import io.dragoman.cluster.relay.Command;
import io.dragoman.cluster.relay.Findings;
import io.dragoman.cluster.relay.Notice;
import io.dragoman.cluster.roster.View;
import io.dragoman.kernel.KernelSettings;
import io.dragoman.kernel.bridge.BridgeRequest;
import io.dragoman.kernel.link.SessionHandle;
import io.dragoman.kernel.link.WholeSession;
import io.dragoman.kernel.link.Wire;
import io.dragoman.kernel.partition.LocalBranches;
import io.dragoman.kernel.partition.Partitioning;
import io.dragoman.kernel.session.Rights;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A session as its plugin holds it in a cluster. It says which partitions each call concerns. Confined to the connection's thread. */
final class ClusterSession implements WholeSession, SessionHandle, Itinerary.Traveller {
    private static final int REQUEST_BYTES = Itinerary.REQUEST_BYTES;
    private static final int LISTING_BYTES = 256 << 10;
    private static final int MAX_LISTED = 1000;

    private final SessionListener listener;
    private final Wire wire;
    private final Partitioning partitioning;
    private final Itinerary itinerary;
    private final Pieces pieces;
    private final Reception reception;
    private final Map<Integer, Integer> partitionsByKey = new HashMap<>();

    ClusterSession(Gateway gateway, SessionOptions options, SessionListener listener, Wire wire) {
        this.listener = listener;
        this.wire = wire;
        partitioning = gateway.partitioning();
        itinerary = new Itinerary(gateway, wire, this);
        pieces = new Pieces(itinerary, options, wire, listener.dialect());
        reception = new Reception(itinerary, listener, options.window());
    }

    void open() {
        Gateway gateway = itinerary.gateway();
        View view = gateway.view();
        if (view.refusesClients()) {
            gateway.later(() -> itinerary.end(gateway.turningAway(view)));
        } else {
            pieces.open(resumed -> listener.opened(this, resumed));
        }
    }

    Itinerary itinerary() {
        return itinerary;
    }

    Reception reception() {
        return reception;
    }

    /** An event topic is in every partition, and any will refuse what a client asks of one. */
    int partitionOf(Address address) {
        int partition = partitioning.of(address);
        return partition == Partitioning.EVERYWHERE ? pieces.home() : partition;
    }

    List<Integer> span(AddressPattern pattern) {
        int partition = partitioning.of(pattern);
        return partition == Partitioning.EVERYWHERE ? everywhere() : List.of(partition);
    }

    List<Integer> everywhere() {
        return IntStream.range(0, partitioning.count()).boxed().toList();
    }

    @Override
    public void send(Message message, Completion completion) {
        send(message, new Command.Send(message), completion);
    }

    @Override
    public void send(Message message, Serial serial, Completion completion) {
        send(message, new Command.SendInSeries(message, serial), completion);
    }

    @Override
    public void forgetProducer(String producer) {
        tellAll(new Command.ForgetProducer(producer));
    }

    // A repeat on a later connection has the same address, so it finds its key.
    @Override
    public void sendOnce(int key, Message message, Completion completion) {
        boolean isNew = !partitionsByKey.containsKey(key);
        List<Integer> keeper = List.of(partitionsByKey.computeIfAbsent(key, unused -> partitionOf(message.address())));
        keep(keeper);
        itinerary.ask(keeper, Pace.PIPELINED, message.footprint(), new Command.SendOnce(key, message), refusal -> {
            if (refusal != null && isNew) {
                partitionsByKey.remove(key);
            }
            completion.done(refusal);
        });
    }

    @Override
    public void forget(int key, Completion completion) {
        Integer keeper = partitionsByKey.remove(key);
        askAny(keeper == null ? visited() : List.of(keeper), Pace.PIPELINED, new Command.Forget(key), completion);
    }

    @Override
    public void sync(Completion completion) {
        itinerary.ask(visited(), Pace.PIPELINED, REQUEST_BYTES, new Command.Sync(), completion);
    }

    @Override
    public boolean may(Right right, Address address) {
        KernelSettings settings = itinerary.gateway().settings();
        return Rights.allow(settings.access(), settings.limits(), wire.identity(), right, address);
    }

    @Override
    public Transaction begin() {
        return new LocalTransaction(this);
    }

    @Override
    public Branch branch(Bytes id) {
        return new ClusterBranch(this, id);
    }

    @Override
    public void listPrepared(Listing<Bytes> answer) {
        lookUp(
                everywhere(),
                new Command.ListPrepared(),
                answers -> answers.found(
                        Findings::branches,
                        (id, partition) -> partitioning.ofBranch(id) == partition && !LocalBranches.include(id)),
                answer);
    }

    @Override
    public void declare(Address address, Completion completion) {
        itinerary.ask(
                List.of(partitionOf(address)), Pace.PIPELINED, REQUEST_BYTES, new Command.Declare(address), completion);
    }

    @Override
    public Address createTemporary(Address.Kind kind, Completion completion) {
        Address address = new Address(kind, Address.TEMPORARY + "." + UUID.randomUUID());
        create(address, completion);
        return address;
    }

    @Override
    public void create(Address address, Completion completion) {
        List<Integer> owner = List.of(partitionOf(address));
        if (address.isTemporary()) {
            keep(owner);
        }
        itinerary.ask(owner, Pace.BARRIER, REQUEST_BYTES, new Command.Create(address), completion);
    }

    @Override
    public void delete(Address address, Completion completion) {
        itinerary.ask(
                List.of(partitionOf(address)), Pace.BARRIER, REQUEST_BYTES, new Command.Delete(address), completion);
    }

    @Override
    public void list(AddressPattern pattern, @Nullable String after, int limit, Listing<Address> answer) {
        lookUp(
                span(pattern),
                new Command.ListDestinations(pattern, after, limit),
                answers -> answers.found(Findings::destinations)
                        .distinct()
                        .sorted(Comparator.comparing(Address::name))
                        .limit(Math.max(0, Math.min(limit, MAX_LISTED))),
                answer);
    }

    @Override
    public void watch(AddressPattern pattern, Watcher watcher, Completion completion) {
        keep(span(pattern));
        itinerary.ask(
                span(pattern),
                Pace.BARRIER,
                LISTING_BYTES,
                new Command.Watch(reception.numberOf(watcher), pattern),
                completion);
    }

    @Override
    public void unwatch(Watcher watcher) {
        tellAll(new Command.Unwatch(reception.forget(watcher)));
    }

    @Override
    public Consumer consume(ConsumerOptions options, Receiver receiver, Completion completion) {
        return new ClusterConsumer(this, options, receiver).start(completion);
    }

    @Override
    public void findDurable(SubscriptionName name, Lookup<ConsumerOptions> answer) {
        lookUp(
                everywhere(),
                new Command.FindDurable(name),
                answers -> answers.found(Findings::durables),
                found -> answer.found(found.isEmpty() ? null : found.get(0)));
    }

    @Override
    public void listDurable(String clientId, Listing<ConsumerOptions> answer) {
        lookUp(
                everywhere(),
                new Command.ListDurable(clientId),
                answers -> answers.found(Findings::durables).distinct(),
                answer);
    }

    @Override
    public void deleteDurable(SubscriptionName name, Completion completion) {
        askAny(everywhere(), Pace.BARRIER, new Command.DeleteDurable(name), completion);
    }

    @Override
    public void subscribe(Subscription subscription, Subscription.Replay replay, Completion completion) {
        List<Integer> span = span(subscription.pattern());
        keep(span);
        itinerary.submit(
                span,
                Pace.BARRIER,
                REQUEST_BYTES,
                exchange -> exchange.ask(span, new Command.Subscribe(subscription, replay), answers -> {
                    Refusal refusal = answers.refusal();
                    exchange.ask(
                            refusal == null ? List.of() : answers.agreed(),
                            new Command.Unsubscribe(subscription.pattern(), subscription.group()),
                            undone -> exchange.finish(completion, refusal));
                }));
    }

    @Override
    public void unsubscribe(AddressPattern pattern, @Nullable String group, Completion completion) {
        askAny(span(pattern), Pace.BARRIER, new Command.Unsubscribe(pattern, group), completion);
    }

    @Override
    public void cancelPartingMessage() {
        tellAll(new Command.CancelParting());
    }

    @Override
    public void changeExpiry(Duration expiry) {
        pieces.changeExpiry(expiry);
    }

    @Override
    public void ask(BridgeRequest request, Completion completion) {
        List<Integer> partitions = Bridging.partitionsOf(request, this);
        itinerary.ask(partitions, Pace.PIPELINED, request.weightBytes(), new Command.OfBridge(request), completion);
    }

    @Override
    public void socketDrained() {
        itinerary.socketDrained();
    }

    @Override
    public void close() {
        reception.close();
        itinerary.close();
    }

    @Override
    public Command.Open openingIn(int partition) {
        return pieces.openingIn(partition);
    }

    @Override
    public void opened(Leg leg, Notice.Opened opened) {
        pieces.opened(leg, opened);
    }

    @Override
    public void heard(Leg leg, Notice notice) {
        reception.hear(leg, notice);
    }

    @Override
    public void ended(Refusal why) {
        listener.ended(why);
    }

    @Override
    public void closed() {
        reception.stopCounting();
    }

    @Override
    public boolean isBackedUp() {
        return reception.isBackedUp();
    }

    /** These partitions are about to keep something that goes with the connection. */
    void keep(List<Integer> partitions) {
        itinerary.inOrder(partitions, () -> partitions.forEach(partition -> itinerary.leg(partition).holds++));
    }

    private void send(Message message, Command command, Completion completion) {
        itinerary.ask(
                List.of(partitionOf(message.address())), Pace.PIPELINED, message.footprint(), command, completion);
    }

    List<Integer> visited() {
        List<Integer> partitions = itinerary.partitions();
        return partitions.isEmpty() ? List.of(pieces.home()) : partitions;
    }

    private void tellAll(Command command) {
        List<Integer> partitions = itinerary.partitions();
        itinerary.inOrder(
                partitions,
                () -> partitions.forEach(partition -> itinerary.leg(partition).tell(command)));
    }

    private void askAny(List<Integer> partitions, Pace pace, Command command, Completion completion) {
        itinerary.submit(
                partitions,
                pace,
                REQUEST_BYTES,
                exchange -> exchange.ask(
                        partitions, command, answers -> exchange.finish(completion, answers.refusalOfAny())));
    }

    private <T> void lookUp(
            List<Integer> partitions, Command command, Function<Answers, Stream<T>> merge, Listing<T> answer) {
        itinerary.submit(
                partitions,
                Pace.PIPELINED,
                LISTING_BYTES,
                exchange -> exchange.ask(
                        partitions,
                        command,
                        answers -> exchange.finish(
                                () -> answer.found(merge.apply(answers).toList()))));
    }
}
