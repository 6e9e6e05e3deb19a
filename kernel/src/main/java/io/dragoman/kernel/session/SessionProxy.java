package io.dragoman.kernel.session;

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
import io.dragoman.api.session.SubscriptionName;
import io.dragoman.api.session.Transaction;
import io.dragoman.api.session.advanced.Branch;
import io.dragoman.api.session.advanced.Listing;
import io.dragoman.api.session.advanced.Lookup;
import io.dragoman.api.session.advanced.Serial;
import io.dragoman.api.session.advanced.Subscription;
import io.dragoman.api.session.advanced.Watcher;
import io.dragoman.kernel.bridge.BridgeRequest;
import io.dragoman.kernel.limit.ClientLimits;
import io.dragoman.kernel.link.Piece;
import io.dragoman.kernel.link.WholeSession;
import io.dragoman.kernel.link.Wire;
import io.dragoman.kernel.partition.Lineage;
import io.dragoman.kernel.selector.Selector;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A session as its plugin holds it: it turns calls into {@link Request}s. Confined to the connection's thread. */
final class SessionProxy implements WholeSession, Piece {
    private static final int MAX_UNANSWERED_BYTES = 2 << 20;
    private static final int REQUEST_BYTES = 128;
    private static final int LISTING_BYTES = 256 << 10;
    private static final int MAX_LISTED = 1000;

    private final Courier courier;
    private final SessionListener listener;
    private final Wire wire;
    private final Client client;

    private Lineage lineage = Lineage.NONE;
    private boolean closed;
    private boolean inBatch;
    private boolean inputHeld;
    private int stoppers;
    private long unansweredBytes;
    private long deliveriesSeen;
    private long deliveredBytes;

    SessionProxy(Courier courier, SessionListener listener, Wire wire) {
        this.courier = courier;
        this.listener = listener;
        this.wire = wire;
        client = courier.newClient(this, wire);
    }

    @Override
    public void send(Message message, Completion completion) {
        post(new Request.Send(message, reply(completion, message.footprint())));
    }

    @Override
    public void send(Message message, Serial serial, Completion completion) {
        post(new Request.SendInSeries(message, serial, reply(completion, message.footprint())));
    }

    @Override
    public void forgetProducer(String producer) {
        post(new Request.ForgetProducer(producer));
    }

    @Override
    public void sendOnce(int key, Message message, Completion completion) {
        post(new Request.SendOnce(key, message, reply(completion, message.footprint())));
    }

    @Override
    public void forget(int key, Completion completion) {
        post(new Request.Forget(key, reply(completion)));
    }

    @Override
    public boolean may(Right right, Address address) {
        return courier.admission().gatekeeperOf(wire.identity()).may(right, address);
    }

    @Override
    public Transaction begin() {
        return new TransactionProxy(this, null);
    }

    @Override
    public Branch branch(Bytes id) {
        return new TransactionProxy(this, BranchIds.qualify(wire.identity().user(), id));
    }

    @Override
    public void listPrepared(Listing<Bytes> answer) {
        post(new Request.ListPrepared(answer, reply(Completion.IGNORED)));
    }

    @Override
    public void sync(Completion completion) {
        post(new Request.Sync(reply(completion)));
    }

    @Override
    public void declare(Address address, Completion completion) {
        post(new Request.Declare(address, reply(completion)));
    }

    @Override
    public Address createTemporary(Address.Kind kind, Completion completion) {
        Address address = new Address(kind, Address.TEMPORARY + "." + UUID.randomUUID());
        create(address, completion);
        return address;
    }

    @Override
    public void create(Address address, Completion completion) {
        post(new Request.Create(address, reply(completion)));
    }

    @Override
    public void delete(Address address, Completion completion) {
        post(new Request.Delete(address, reply(completion)));
    }

    @Override
    public void list(AddressPattern pattern, @Nullable String after, int limit, Listing<Address> answer) {
        int bounded = Math.max(0, Math.min(limit, MAX_LISTED));
        post(new Request.ListDestinations(pattern, after, bounded, answer, reply(Completion.IGNORED, LISTING_BYTES)));
    }

    @Override
    public void watch(AddressPattern pattern, Watcher watcher, Completion completion) {
        post(new Request.Watch(pattern, watcher, reply(completion, LISTING_BYTES)));
    }

    @Override
    public void unwatch(Watcher watcher) {
        post(new Request.Unwatch(watcher));
    }

    @Override
    public Consumer consume(ConsumerOptions options, Receiver receiver, Completion completion) {
        ConsumerProxy consumer = new ConsumerProxy(this, receiver);
        String text = options.selector();
        try {
            ClientLimits limits = courier.admission().limits();
            Selector selector =
                    text == null ? null : Selector.parse(text, limits.selectorLength(), limits.selectorDepth());
            post(new Request.Consume(consumer, options, selector, reply(completion)));
        } catch (IllegalArgumentException bad) {
            Refusal refusal = new Refusal(Refusal.Reason.INVALID, String.valueOf(bad.getMessage()));
            post(new Request.Refuse(refusal, reply(completion)));
        }
        return consumer;
    }

    @Override
    public void findDurable(SubscriptionName name, Lookup<ConsumerOptions> answer) {
        post(new Request.FindDurable(name, answer));
    }

    @Override
    public void listDurable(String clientId, Listing<ConsumerOptions> answer) {
        post(new Request.ListDurable(clientId, answer, reply(Completion.IGNORED)));
    }

    @Override
    public void deleteDurable(SubscriptionName name, Completion completion) {
        post(new Request.DeleteDurable(name, reply(completion)));
    }

    @Override
    public void subscribe(Subscription subscription, Subscription.Replay replay, Completion completion) {
        post(new Request.Subscribe(subscription, replay, reply(completion)));
    }

    @Override
    public void unsubscribe(AddressPattern pattern, @Nullable String group, Completion completion) {
        post(new Request.Unsubscribe(pattern, group, reply(completion)));
    }

    @Override
    public void cancelPartingMessage() {
        post(new Request.CancelParting());
    }

    @Override
    public void changeExpiry(Duration expiry) {
        post(new Request.ChangeExpiry(expiry));
    }

    @Override
    public void ask(BridgeRequest request, Completion completion) {
        post(new Request.OfBridge(request, reply(completion, request.weightBytes())));
    }

    @Override
    public Lineage lineage() {
        return lineage;
    }

    @Override
    public void notePieces(List<Integer> partitions, Completion completion) {
        post(new Request.NotePieces(List.copyOf(partitions), reply(completion)));
    }

    @Override
    public void decide(Bytes branch, Completion completion) {
        post(new Request.Prepare(BranchIds.qualify(wire.identity().user(), branch), true, reply(completion)));
    }

    @Override
    public void socketDrained() {
        if (deliveredBytes > 0 && !inBatch) {
            post(new Request.SocketRoom(deliveredBytes));
            deliveredBytes = 0;
        }
    }

    @Override
    public void close() {
        if (!closed) {
            post(new Request.Close(deliveriesSeen));
            closed = true;
            courier.countUnanswered(-unansweredBytes);
        }
    }

    void post(Request request) {
        if (!closed) {
            courier.post(client, request);
        }
    }

    Reply reply(Completion completion) {
        return reply(completion, REQUEST_BYTES);
    }

    /** Counts a request as unanswered until its reply arrives, and holds the input back if that is too much. */
    Reply reply(Completion completion, int weightBytes) {
        if (!closed) {
            unansweredBytes += weightBytes;
            courier.countUnanswered(weightBytes);
            if (unansweredBytes > MAX_UNANSWERED_BYTES || courier.isOverloaded()) {
                holdInput(true);
            }
        }
        return new Reply(this, completion, weightBytes);
    }

    void answered(int weightBytes) {
        unansweredBytes -= weightBytes;
        courier.countUnanswered(-weightBytes);
    }

    /** Counts the held-back sends that are past the allowance. While there is one, the input is not read. */
    void countStoppers(int change) {
        stoppers += change;
        if (stoppers > 0) {
            holdInput(true);
        }
    }

    /** Hands one answer to the plugin, and says whether it is this session's first of the batch. */
    boolean receive(Answer answer) {
        if (closed) {
            return false;
        }
        boolean first = !inBatch;
        inBatch = true;
        wire.beforeAnswer();
        try {
            answer.arrive();
        } catch (Throwable pluginFault) {
            wire.failed(pluginFault);
            close();
        }
        return first;
    }

    void endBatch() {
        inBatch = false;
        wire.flush();
        if (closed) {
            return;
        }
        if (!wire.congested()) {
            socketDrained();
        }
        if (stoppers == 0 && unansweredBytes <= (courier.isOverloaded() ? 0 : MAX_UNANSWERED_BYTES / 2)) {
            holdInput(false);
        }
    }

    String protocol() {
        return wire.protocol();
    }

    SessionListener listener() {
        return listener;
    }

    void countDelivery(int bytes) {
        deliveriesSeen++;
        countBytes(bytes);
    }

    void countBytes(int bytes) {
        deliveredBytes += bytes;
    }

    long deliveriesSeen() {
        return deliveriesSeen;
    }

    void opened(Lineage sessionLineage, boolean resumed) {
        lineage = sessionLineage;
        listener.opened(this, resumed);
    }

    void ended(Refusal why) {
        close();
        listener.ended(why);
    }

    private void holdInput(boolean hold) {
        if (hold != inputHeld) {
            inputHeld = hold;
            wire.holdInput(hold);
        }
    }
}
