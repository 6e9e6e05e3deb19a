package io.dragoman.server;

import static io.dragoman.server.Embedded.PATIENCE;
import static io.dragoman.server.Embedded.next;
import static io.dragoman.server.Embedded.result;
import static io.dragoman.server.Embedded.text;
import static io.dragoman.server.Embedded.textOf;
import static io.dragoman.server.Embedded.texts;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.Body;
import io.dragoman.api.message.Bytes;
import io.dragoman.api.message.Message;
import io.dragoman.api.message.Original;
import io.dragoman.api.session.Refusal.Reason;
import io.dragoman.server.access.PasswordHash;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Sending and asking through a client in the broker's process. */
class ClientTest {
    private static Dragoman broker;

    @RegisterExtension
    final CapturedLog log = new CapturedLog();

    private final ExecutorService threads = Executors.newCachedThreadPool();
    private Client client;

    @BeforeAll
    static void start() {
        broker = Embedded.inMemory("""
                [limits]
                max_message_size = '128KB'
                [[policy]]
                match = 'queue://rejecting.>'
                max_messages = 1
                when_full = 'reject'
                [[policy]]
                match = 'queue://blocking.>'
                max_messages = 1
                """).start();
    }

    @AfterAll
    static void stop() {
        broker.close();
    }

    @BeforeEach
    void connect() throws InterruptedException {
        client = broker.connect();
    }

    @AfterEach
    void disconnect() {
        client.close();
        threads.shutdownNow();
    }

    @Test
    void theThreeWaysToSendKeepOneOrder() throws Exception {
        CompletableFuture<Void> first = client.sendAsync(text("queue://order", "1"));
        client.sendAll(List.of(text("queue://order", "2"), text("queue://order", "3")));
        client.sendAll(List.of());
        client.send(text("queue://order", "4"));

        result(first);
        assertThat(texts(client.subscribe("queue://order"), 4)).containsExactly("1", "2", "3", "4");
    }

    @Test
    void aRefusalReachesItsSenderAndABulkThatMeetsOneSendsNothing() throws Exception {
        client.send(text("queue://rejecting.a", "fills it"));
        Message refused = text("queue://rejecting.a", "no room");

        assertRefused(() -> client.send(refused), Reason.LIMIT, "rejecting.a");
        assertThatThrownBy(() -> result(client.sendAsync(refused))).hasCauseInstanceOf(RefusedException.class);
        assertRefused(() -> client.request(refused, PATIENCE), Reason.LIMIT, "rejecting.a");
        assertRefused(() -> client.sendAll(List.of(text("queue://bulk", "1"), refused)), Reason.LIMIT, "rejecting.a");
        assertRefused(
                () -> client.sendAll(List.of(text("queue://bulk", "1"), text("queue://$temp.none", "2"))),
                Reason.NOT_FOUND,
                "$temp.none");
        client.send(text("queue://bulk", "marker"));
        assertThat(texts(client.subscribe("queue://bulk"), 1)).containsExactly("marker");
    }

    @Test
    void theSizeLimitHoldsAsOnASocket() throws Exception {
        client.send(text("topic://size", "x".repeat(128 << 10)));
        Message large = text("topic://size", "x".repeat((128 << 10) + 1));

        assertRefused(() -> client.send(large), Reason.LIMIT, "max_message_size");
        assertRefused(() -> client.sendAll(List.of(large)), Reason.LIMIT, "max_message_size");
        assertThat(client.sendAsync(large)).isCompletedExceptionally();
    }

    @Test
    void aChangedMessageDoesNotGoOutInItsFirstEncoding() throws Exception {
        client.send(text("queue://changed", "new").toBuilder()
                .original(new Original("some-protocol", Bytes.utf8("old")))
                .build());

        assertThat(next(client.subscribe("queue://changed")).message().original())
                .isNull();
    }

    @Test
    void manyThreadsShareAClientAndEachKeepsItsOrder() throws Exception {
        List<Callable<Object>> senders = IntStream.range(0, 4)
                .<Callable<Object>>mapToObj(sender -> () -> {
                    CompletableFuture<Void> last = null;
                    for (int i = 0; i < 2000; i++) {
                        last = client.sendAsync(text("queue://shared", sender + " " + i));
                    }
                    return result(last);
                })
                .toList();
        Inbox inbox = client.subscribe("queue://shared");
        for (Future<Object> sender : threads.invokeAll(senders)) {
            sender.get();
        }

        int[] expected = new int[senders.size()];
        for (String text : texts(inbox, 8000)) {
            int sender = text.charAt(0) - '0';
            assertThat(text).isEqualTo(sender + " " + expected[sender]++);
        }
    }

    @Test
    void aSenderToAFullQueueWaitsWithinItsWindowWhileTheSameClientMakesRoom() throws Exception {
        Message large = text("queue://blocking.a", "x".repeat(100 << 10));
        AtomicInteger begun = new AtomicInteger();
        Thread sender = new Thread(() -> {
            try {
                while (begun.get() < 100) {
                    client.sendAsync(large);
                    begun.incrementAndGet();
                }
            } catch (InterruptedException stopped) {
                Thread.currentThread().interrupt();
            }
        });
        sender.start();
        await().atMost(PATIENCE).until(() -> begun.get() > 1 && sender.getState() == Thread.State.TIMED_WAITING);
        Inbox inbox = client.subscribe("queue://blocking.a");

        assertThat(begun.get()).isLessThan(25);
        assertThat(texts(inbox, 100)).hasSize(100);
    }

    @Test
    void closingFailsWhatIsHeldBackAndAllThatFollows() throws Exception {
        client.send(text("queue://blocking.b", "fills it"));
        CompletableFuture<Void> held = client.sendAsync(text("queue://blocking.b", "waits"));
        CompletableFuture<Void> free = client.sendAsync(text("queue://elsewhere", "goes"));
        Inbox requests = client.subscribe("queue://unanswered");
        Future<Message> asking = threads.submit(() -> client.request(text("queue://unanswered", "?"), PATIENCE));
        next(requests);
        client.close();

        assertThat(free).isCompleted().isNotCompletedExceptionally();
        assertThat(held).isCompletedExceptionally();
        assertThatThrownBy(asking::get).hasMessageContaining("the client is closed");
        assertThat(result(client.ended()).reason()).isEqualTo(Reason.SHUTTING_DOWN);
        assertRefused(() -> client.send(text("queue://late", "")), Reason.SHUTTING_DOWN, "closed");
        assertRefused(() -> client.subscribe("queue://late"), Reason.SHUTTING_DOWN, "closed");
        assertThat(client.sendAsync(text("queue://late", ""))).isCompletedExceptionally();
    }

    @Test
    void ofSendsThatRaceACloseExactlyTheConfirmedOnesArrive() throws Exception {
        CountDownLatch underWay = new CountDownLatch(200);
        Future<List<CompletableFuture<Void>>> sender = threads.submit(() -> {
            List<CompletableFuture<Void>> sends = new ArrayList<>();
            do {
                sends.add(client.sendAsync(text("queue://race", "x")));
                underWay.countDown();
            } while (sends.size() < 20_000 && !sends.get(sends.size() - 1).isCompletedExceptionally());
            return sends;
        });
        underWay.await();
        client.close();
        int confirmed = 0;
        for (CompletableFuture<Void> send : sender.get()) {
            confirmed += result(send.handle((sent, refused) -> refused == null ? 1 : 0));
        }

        try (Client later = broker.connect()) {
            later.send(text("queue://race", "marker"));
            assertThat(texts(later.subscribe("queue://race"), confirmed + 1)).endsWith("marker");
        }
    }

    @Test
    void aCallbackThatBlocksStopsNoOtherWorkAndMayUseTheClient() throws Exception {
        client.send(text("queue://blocking.c", "fills it"));
        CountDownLatch entered = new CountDownLatch(1);
        CountDownLatch leave = new CountDownLatch(1);
        CompletableFuture<String> callback = client.sendAsync(text("queue://blocking.c", "waits"))
                .thenApply(sent -> {
                    try {
                        entered.countDown();
                        leave.await();
                        client.send(text("queue://callback", "from it"));
                        return Thread.currentThread().getName();
                    } catch (InterruptedException stopped) {
                        throw new IllegalStateException(stopped);
                    }
                });
        texts(client.subscribe("queue://blocking.c"), 2);
        entered.await();
        client.send(text("queue://callback", "meanwhile"));
        leave.countDown();

        assertThat(result(callback)).isEqualTo("dragoman-client");
        assertThat(texts(client.subscribe("queue://callback"), 2)).containsExactly("meanwhile", "from it");
    }

    @Test
    void eachRequestGetsItsOwnAnswer() throws Exception {
        client.subscribe("queue://echo")
                .listen(asked -> client.send(
                        asked.reply().body(Body.text("re " + textOf(asked))).build()));
        List<Future<Message>> answers = new ArrayList<>();
        for (int i = 0; i < 8; i++) {
            Message question = text("queue://echo", "q" + i);
            answers.add(threads.submit(() -> client.request(question, PATIENCE)));
        }

        for (int i = 0; i < 8; i++) {
            assertThat(answers.get(i).get().body().content().text()).isEqualTo("re q" + i);
        }
    }

    @Test
    void aLateAnswerIsNotTakenForTheNextRequests() throws Exception {
        assertThatThrownBy(() -> client.request(text("queue://slow", "first"), Duration.ofMillis(1)))
                .isInstanceOf(TimeoutException.class)
                .hasMessageContaining("queue://slow");
        Future<Message> second = threads.submit(() -> client.request(text("queue://slow", "second"), PATIENCE));
        Inbox inbox = client.subscribe("queue://slow");
        for (Received asked : List.of(next(inbox), next(inbox))) {
            client.send(asked.reply().body(asked.message().body()).build());
        }

        assertThat(second.get().body().content().text()).isEqualTo("second");
    }

    @Test
    void aDeletionIsToldToListenersInboxesAndWaitingSenders() throws Exception {
        BlockingQueue<Address> deleted = new LinkedBlockingQueue<>();
        client.onDeleted(deleted::add);
        client.send(text("queue://blocking.d", "fills it"));
        CompletableFuture<Void> held = client.sendAsync(text("queue://blocking.d", "waits"));
        Inbox inbox = client.subscribe("queue://blocking.d");
        try (Client other = broker.connect()) {
            other.delete(Address.queue("blocking.d"));
        }

        assertThat(deleted.poll(PATIENCE.toSeconds(), TimeUnit.SECONDS)).isEqualTo(Address.queue("blocking.d"));
        assertThat(result(inbox.ended()).reason()).isEqualTo(Reason.DELETED);
        assertRefused(() -> inbox.receive(PATIENCE), Reason.DELETED, "blocking.d");
        assertThatThrownBy(() -> result(held)).hasMessageContaining("was deleted");
        assertThat(client.ended().toCompletableFuture()).isNotDone();
    }

    @Test
    void theRulesApplyToWhomeverTheProgramNames() throws Exception {
        String rules = """
                [auth]
                allow_anonymous = false
                [[auth.user]]
                name = 'someone'
                password_hash = '%s'
                roles = ['devices']
                [[auth.rule]]
                role = 'devices'
                allow = ['send']
                match = 'topic://sensors.{user}'
                """.formatted(PasswordHash.of("unused"));
        try (Dragoman guarded = Embedded.inMemory(rules).start();
                Client device = guarded.connect("seven", "devices")) {
            device.send(text("topic://sensors.seven", "allowed"));

            assertRefused(() -> device.send(text("topic://sensors.eight", "")), Reason.NOT_ALLOWED, "seven");
            assertRefused(() -> device.subscribe("topic://sensors.seven"), Reason.NOT_ALLOWED, "receive");
            assertRefused(guarded::connect, Reason.NOT_AUTHENTICATED, "");
        }
    }

    private static void assertRefused(ThrowingCallable call, Reason reason, String words) {
        assertThatThrownBy(call)
                .hasMessageContaining(words)
                .isInstanceOfSatisfying(
                        RefusedException.class,
                        refused -> assertThat(refused.reason()).isEqualTo(reason));
    }
}
