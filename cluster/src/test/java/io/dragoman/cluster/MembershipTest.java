package io.dragoman.cluster;

import static io.dragoman.cluster.TestClient.message;
import static io.dragoman.cluster.TestClient.within;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.dragoman.api.message.Message;
import io.dragoman.api.session.Refusal;
import io.dragoman.cluster.duty.Register;
import io.dragoman.cluster.roster.Member;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.ratis.util.FileUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MembershipTest {
    @TempDir
    Path folder;

    @Test
    void aLeadersGoingEndsOnlyTheSessionsThatHeldSomethingThereAndALoneNodeServesNone() throws IOException {
        try (TestCluster cluster = new TestCluster(folder, 3, 3, "a", "b", "c").startAll()) {
            int atC = IntStream.range(0, 3)
                    .filter(partition -> cluster.leaderOf(partition).equals("c"))
                    .findFirst()
                    .orElseThrow();
            String queue = cluster.in(atC, "queue://q");
            TestClient sender = cluster.connect("a");
            sender.send(queue, "unsettled");
            TestClient consumer = cluster.connect("b");
            assertThat(consumer.consume(queue).take().delivery().firstTime()).isTrue();

            cluster.stop("c");
            assertThat(within(consumer.ending).reason()).isEqualTo(Refusal.Reason.SHUTTING_DOWN);
            sender.send(queue, "after");
            TestClient.Inbox again = cluster.connect("b").consume(queue);
            assertThat(again.take().delivery().firstTime()).isFalse();
            assertThat(again.take().text()).isEqualTo("after");

            cluster.stop("b");
            assertThat(sender.ask(
                            done -> sender.session.send(message(queue, "alone").build(), done)))
                    .isNotNull();
            cluster.eventually(() -> cluster.node("a").view().refusesClients());
            assertThat(cluster.connect("a").ending.join().description()).contains("reaches 1 of 3 members");
        }
    }

    @Test
    void aNodeIsAddedAndAnotherRemovedWhileAClientSends() throws IOException {
        try (TestCluster cluster = new TestCluster(folder, 4, 2, "a", "b")) {
            cluster.rebalanceDelay = Duration.ZERO;
            cluster.startAll();
            List<String> queues = IntStream.range(0, 4)
                    .mapToObj(partition -> cluster.in(partition, "queue://q"))
                    .toList();
            Set<String> confirmed = ConcurrentHashMap.newKeySet();
            AtomicBoolean done = new AtomicBoolean();
            CompletableFuture<Void> load = CompletableFuture.runAsync(
                    () -> {
                        for (int number = 0; !done.get() && number < 100_000; number++) {
                            Message message =
                                    message(queues.get(number % 4), "" + number).build();
                            try (TestClient client = cluster.connect("a")) {
                                if (client.session != null
                                        && client.ask(answer -> client.session.send(message, answer)) == null) {
                                    confirmed.add("" + number);
                                }
                            }
                        }
                    },
                    task -> new Thread(task).start());
            Register register = cluster.node("a").register();
            assertThatThrownBy(() -> within(register.setState("b", Member.State.DRAINING)))
                    .hasMessageContaining("1 active nodes, and replicas = 2");

            InetSocketAddress address = cluster.address("c");
            cluster.start("c");
            cluster.eventually(
                    () -> String.valueOf(cluster.node("c").complaintAbout("a")).contains("c is not a member"));
            within(register.add("c", address.getHostString(), address.getPort()));
            cluster.eventually(() -> cluster.node("c").view().trouble() == null);
            cluster.eventually(() -> succeeds(register.setState("b", Member.State.DRAINING)));
            cluster.eventually(
                    () -> filesIn(cluster.data("b").resolve("cluster/groups")).count() == 1);
            assertThat(cluster.connect("b").ending.join().description()).contains("being drained");
            cluster.eventually(() -> succeeds(register.setState("b", Member.State.LEAVING)));
            TestCluster.await(() -> !cluster.failures.isEmpty());
            assertThat(cluster.failures)
                    .allMatch(failure -> failure.getMessage().contains("the node b has been removed"));

            cluster.stop("b");
            cluster.failures.clear();
            done.set(true);
            within(load);

            TestClient reader = cluster.awaitCalm().connect("c");
            assertThat(confirmed).isNotEmpty();
            assertThat(queues.stream().flatMap(queue -> reader.drain(queue).stream()))
                    .containsAll(confirmed)
                    .doesNotHaveDuplicates();
        }
    }

    @Test
    void aWipedNodeCatchesUpFromASnapshotOfALogThatHasBeenTrimmed() throws IOException {
        try (TestCluster cluster = new TestCluster(folder, 1, 3, "a", "b", "c").startAll()) {
            TestClient sender = cluster.connect("a");
            String filling = "x".repeat(100_000);
            List<String> numbers =
                    IntStream.range(0, 700).mapToObj(String::valueOf).toList();
            // The log is trimmed by its size, and keeps a number of entries.
            for (int number = 0; number < 700; number++) {
                Message message = message("queue://q", number + filling).build();
                CompletableFuture<Refusal> sent = sender.start(done -> sender.session.send(message, done));
                if (number < 200 || number % 20 == 19) {
                    assertThat(within(sent)).isNull();
                }
            }
            for (String node : List.of("a", "b")) {
                cluster.eventually(() -> !filesIn(cluster.data(node))
                        .anyMatch(file -> file.toString().contains("-000000000000/current/log_0-")));
            }

            cluster.stop("c");
            FileUtils.deleteFully(cluster.data("c"));
            cluster.start("c");
            cluster.awaitCalm();
            // Of a and c, only c will have the last message. So it must lead, from the files that it was sent.
            cluster.stop("a");
            cluster.connect("c").send("queue://q", "last");
            cluster.stop("b");
            cluster.stop("c");
            cluster.start("a");
            cluster.start("c");

            TestClient.Inbox inbox = cluster.connect("c").consume("queue://q");
            assertThat(inbox.accept(700)).map(text -> text.replace(filling, "")).isEqualTo(numbers);
            assertThat(inbox.accept(1)).containsExactly("last");
        }
    }

    private static boolean succeeds(CompletableFuture<?> change) {
        return within(change.handle((roster, failure) -> failure == null));
    }

    private static Stream<Path> filesIn(Path data) {
        try (Stream<Path> files = Files.walk(data)) {
            return files.toList().stream();
        } catch (IOException | UncheckedIOException changedMeanwhile) {
            return filesIn(data);
        }
    }
}
