package io.dragoman.interop.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.dragoman.interop.support.Broker;
import io.dragoman.interop.support.Program;
import io.dragoman.testing.Postgres;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("system")
class PostgresTest {
    private static Postgres postgres;

    private final String table = """
            [store]
            type = "jdbc"
            url = "%s"
            user = "%s"
            password = "%s"
            segment_size = "256KB"
            """.formatted(postgres.newSchemaUrl(), Postgres.USER, postgres.password());

    @BeforeAll
    static void startServer() {
        postgres = new Postgres();
    }

    @AfterAll
    static void stopServer() {
        postgres.close();
    }

    @Test
    void clientsWaitOutTheLossOfTheDatabaseAndLoseNothing() throws InterruptedException {
        try (Broker broker = Setups.quick(table).start()) {
            MixedLoad load = new MixedLoad(broker);
            load.start();
            load.awaitProgress(10);
            postgres.crash();
            try {
                broker.awaitLog("The store is unavailable");
            } finally {
                postgres.start();
            }
            load.awaitProgress(10);
            load.killBroker();
            broker.start();
            load.audit();
            assertThat(broker.log()).contains("available again").doesNotContain(postgres.password());
        }
    }

    @Test
    void aFailoverClientCarriesOnAndAPausedBrokerIsFencedOut() throws Exception {
        try (Broker first = Setups.quick(table);
                Broker second = Setups.quick(table)) {
            FailoverCheck.run(first, second);

            try (Stomp client = new Stomp(second.port())) {
                client.send("fenced", "before");
                signal("-STOP", second);
                first.start();
                signal("-CONT", second);
                assertThatThrownBy(() -> client.send("fenced", "after"));
            }
            assertThat(second.awaitExit()).isOne();
            assertThat(second.log()).contains("lost its lease");
            first.stop();
            try (Stomp client = new Stomp(first.start().port())) {
                assertThat(client.drain("fenced")).containsExactly("before");
            }
        }
    }

    private static void signal(String name, Broker broker) {
        Program.run("sh", "-c", "kill " + name + " " + broker.pid()).succeeded();
    }
}
