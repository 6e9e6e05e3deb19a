package io.dragoman.fuzz;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.AddressPattern;
import io.dragoman.api.message.Assurance;
import io.dragoman.api.message.Body;
import io.dragoman.api.message.Bytes;
import io.dragoman.api.message.Identifier;
import io.dragoman.api.message.Message;
import io.dragoman.api.message.Original;
import io.dragoman.api.message.Property;
import io.dragoman.api.session.Completion;
import io.dragoman.api.session.ConsumerOptions;
import io.dragoman.api.session.Receiver;
import io.dragoman.api.session.Session;
import io.dragoman.api.session.SessionListener;
import io.dragoman.api.session.SessionOptions;
import io.dragoman.api.session.SubscriptionName;
import io.dragoman.api.session.advanced.Branch;
import io.dragoman.api.session.advanced.Serial;
import io.dragoman.api.session.advanced.Subscription;
import io.dragoman.api.store.Store;
import io.dragoman.kernel.Kernel;
import io.dragoman.kernel.KernelSettings;
import io.dragoman.kernel.Scheduler;
import io.dragoman.kernel.journal.JournalSettings;
import io.dragoman.kernel.journal.Progress;
import io.dragoman.kernel.journal.Volumes;
import io.dragoman.kernel.limit.HeapShare;
import io.dragoman.kernel.link.Shuttle;
import io.dragoman.kernel.routing.RouteTable;
import io.dragoman.kernel.store.MemoryStore;
import io.dragoman.testing.host.Fake;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** Small stores that a real kernel has written. */
public final class SampleStore {
    public static final KernelSettings SETTINGS = new KernelSettings(
            RouteTable.of(List.of()),
            List.of(),
            new JournalSettings(64 << 10, 0, JournalSettings.UNLIMITED, null),
            HeapShare.allOf(64 << 20));

    private static final Address QUEUE = Address.queue("q");
    private static final Address TOPIC = Address.topic("t.u");

    private SampleStore() {}

    public static List<Store> all() throws Exception {
        return List.of(after(SampleStore::send), after(SampleStore::subscribe), after(SampleStore::transact));
    }

    private static void send(Session session) {
        List<Object> values = Arrays.asList(null, true, 1, 2L, 1.5, new UUID(1, 2), Instant.EPOCH, Bytes.utf8("b"));
        Bytes original = Bytes.utf8("head and body");
        session.send(message(QUEUE).body(Body.map(Map.of("k", values))).build(), Completion.IGNORED);
        session.exactlyOnce()
                .send(
                        message(QUEUE)
                                .original(new Original("f", original))
                                .body(Body.text(original.slice(9, 4)))
                                .id(Identifier.fromText("i"))
                                .replyTo(TOPIC)
                                .group("g")
                                .expiresAt(Long.MAX_VALUE / 2)
                                .properties(List.of(
                                        Property.untyped(Property.DEDUP_ID, "d"),
                                        Property.untyped(Property.NOTIFY_FAILURE, "queue://f")))
                                .build(),
                        new Serial("p", 1),
                        Completion.IGNORED);
    }

    private static void subscribe(Session session) {
        AddressPattern topics = AddressPattern.parse("topic://t.>");
        for (String group : Arrays.asList(null, "g")) {
            Subscription subscription = Subscription.of(topics, Assurance.EXACTLY_ONCE)
                    .withGroup(group)
                    .withTag(1);
            session.lasting().subscribe(subscription, Subscription.Replay.ALWAYS, Completion.IGNORED);
        }
        session.consume(
                ConsumerOptions.of(topics)
                        .withSelector("a IS NULL")
                        .withName(new SubscriptionName("c", "d"))
                        .withDurable(true),
                Fake.of(Receiver.class, (method, arguments) -> null),
                Completion.IGNORED);
        session.exactlyOnce().sendOnce(1, message(TOPIC).retain(true).build(), Completion.IGNORED);
    }

    private static void transact(Session session) {
        session.destinations().create(TOPIC, Completion.IGNORED);
        Branch branch = session.distributed().branch(Bytes.utf8("x"));
        branch.open(1, Completion.IGNORED);
        branch.send(message(QUEUE).build(), Completion.IGNORED);
        branch.prepare(Completion.IGNORED);
    }

    private static Message.Builder message(Address address) {
        return Message.to(address).assurance(Assurance.EXACTLY_ONCE).body(Body.text("x"));
    }

    private static Store after(Consumer<Session> work) throws Exception {
        MemoryStore store = new MemoryStore();
        ExecutorService thread = Executors.newSingleThreadExecutor();
        Scheduler scheduler = Fake.of(Scheduler.class, (method, arguments) -> {
            if (method.equals("execute")) {
                thread.execute((Runnable) arguments[0]);
            }
            return method.equals("now") ? 1_000_000L : null;
        });
        CompletableFuture<Object> stored = new CompletableFuture<>();
        SessionListener listener = Fake.of(SessionListener.class, (method, arguments) -> {
            if (method.equals("opened")) {
                work.accept((Session) arguments[0]);
                ((Session) arguments[0]).sync(stored::complete);
            }
            return null;
        });
        SessionOptions options = SessionOptions.of("n", "c", SessionOptions.Claim.TAKE_OVER)
                .withResume(true)
                .withExpiry(SessionOptions.FOREVER)
                .withWindow(9);
        try (Kernel kernel =
                Kernel.open(Volumes.of(store), SETTINGS, scheduler, stored::completeExceptionally, Progress.IGNORED)) {
            Shuttle shuttle = kernel.shuttle(thread);
            var wire = Fake.of(io.dragoman.kernel.link.Wire.class, (method, arguments) -> null);
            thread.execute(() -> shuttle.open(options, listener, wire));
            stored.get(1, TimeUnit.MINUTES);
        } finally {
            thread.shutdown();
        }
        return store;
    }
}
