package io.dragoman.cluster.raft;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.dragoman.cluster.net.Hello;
import io.dragoman.cluster.net.Network;
import io.dragoman.cluster.net.Peers;
import io.dragoman.cluster.net.Switchboard;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A second voter joins a group to which nobody writes. */
class JoiningTest {
    private static final Duration PATIENCE = Duration.ofSeconds(60);
    private static final List<String> BOTH = List.of(Consensus.peer("a", "1"), Consensus.peer("b", "1"));

    private final Map<String, InetSocketAddress> addresses = new ConcurrentHashMap<>();
    private final ExecutorService threads = Executors.newCachedThreadPool();

    @TempDir
    Path folder;

    @Test
    void itGetsInThoughItsFirstAnswerCameTooLate() throws IOException {
        CompletableFuture<Boolean> awake = new CompletableFuture<>();
        List<CompletableFuture<?>> late = new CopyOnWriteArrayList<>();
        AtomicInteger calls = new AtomicInteger();
        // The first call is a heartbeat, and the second brings the whole log.
        Executor slow = task -> {
            if (calls.incrementAndGet() == 1) {
                threads.execute(task);
            } else {
                late.add(awake.thenRunAsync(task, threads));
            }
        };
        try (Member a = new Member("a", threads);
                Member b = new Member("b", slow)) {
            Replica leader = a.consensus.join(0, "the group", BOTH.subList(0, 1));
            await().atMost(PATIENCE).until(leader::leads);
            leader.beginTenure().create("file", ByteBuffer.allocate(1)).close();
            b.consensus.join(0, "the group", List.of());

            await().atMost(PATIENCE).until(leader.changeVoters(BOTH)::isDone);
            assertThat(leader.voters()).hasSize(1);
            awake.complete(true);
            late.forEach(CompletableFuture::join);

            await().atMost(PATIENCE).until(leader.changeVoters(BOTH)::isDone);
            assertThat(leader.voters()).containsExactlyElementsOf(BOTH);
        } finally {
            threads.shutdown();
        }
    }

    private final class Member implements Peers, Consensus.Host, AutoCloseable {
        private final String name;
        private final Network network = new Network(this, null, threads);
        private final Consensus consensus;

        /** The executor runs what the other asks of it. */
        Member(String name, Executor answering) throws IOException {
            this.name = name;
            try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
                addresses.put(name, (InetSocketAddress) free.getLocalSocketAddress());
            }
            Switchboard switchboard = new Switchboard(name, network);
            network.listen(addressOf(name));
            consensus = new Consensus(
                    Consensus.peer(name, "1"), folder.resolve(name), addressOf(name), switchboard, answering, this);
            consensus.start();
        }

        @Override
        public Hello own() {
            return new Hello(name, "1", Map.of());
        }

        @Override
        public InetSocketAddress addressOf(String node) {
            return addresses.get(node);
        }

        @Override
        public String objectionTo(Hello other) {
            return null;
        }

        @Override
        public void roleChanged(int group) {}

        @Override
        public void failed(Throwable problem) {
            throw new AssertionError(problem);
        }

        @Override
        public void close() throws IOException {
            consensus.close();
            network.close();
        }
    }
}
