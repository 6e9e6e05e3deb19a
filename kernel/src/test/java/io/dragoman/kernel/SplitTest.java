package io.dragoman.kernel;

import static io.dragoman.kernel.TestKernel.message;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.Property;
import io.dragoman.api.session.advanced.Serial;
import io.dragoman.kernel.backlog.Entry;
import io.dragoman.kernel.journal.ItemKind;
import io.dragoman.kernel.journal.StoreException;
import io.dragoman.kernel.partition.Partitioning;
import io.dragoman.kernel.partition.Share;
import io.dragoman.kernel.upkeep.Split;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A store with {@link EveryRecord} is divided among partitions, whose kernels then pass messages to each other. */
class SplitTest {
    private final TestKernel single = EveryRecord.newKernel();
    private final List<TestKernel> kernels = new ArrayList<>();
    private Partitioning partitioning = new Partitioning(3, 1);
    private Copy whole;

    @BeforeEach
    void fill() throws IOException {
        EveryRecord.fill(single);
        whole = Copy.of(single);
    }

    @Test
    void aPreparedBranchAndEitherHalfOfAnExactlyOnceExchangeAreRefused() {
        assertThatThrownBy(this::divide)
                .isInstanceOf(StoreException.class)
                .hasMessageContainingAll("prepared XA branches", "client \"device\"");

        whole.items.removeIf(item -> item.kind() == ItemKind.SESSION_KEY);
        assertThatThrownBy(this::divide).hasMessageContaining("client \"device\"");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 5, 8})
    void eachThingIsWhereItsClientsWillLook(int count) throws IOException {
        partitioning = new Partitioning(count, 1);
        whole.items.removeIf(item -> item.kind() == ItemKind.SESSION_KEY || item.kind() == ItemKind.PREPARED_BRANCH);
        whole.entries.removeIf(waiting -> (waiting.entry().flags() & Entry.EXACTLY_ONCE) != 0);
        List<Copy> parts = divide();
        assertThat(parts.stream().mapToInt(part -> part.entries.size()).sum()).isEqualTo(whole.entries.size());
        start(parts);

        assertThat(ownerOf("queue://fast").queue("fast").paused()).isTrue();
        assertThat(drain("queue://purged")).containsExactly("after the purge");
        TestClient sender = ownerOf("queue://once").connect();
        sender.sendWith("queue://once", "repeat", Property.DEDUP_ID, "id");
        sender.ask(done -> sender.session.send(message("queue://once", "repeat").build(), new Serial("p", 1), done));
        assertThat(drain("queue://once")).containsExactly("by id", "by serial");
        assertThat(ownerOf("topic://held").connect().consume("topic://held").texts())
                .containsExactly("for any one");
        assertThat(drain("queue://DLQ")).containsExactly("job");

        kernels.forEach(kernel -> kernel.advance(Duration.ofMinutes(11)));
        assertThat(drain("queue://later")).containsExactly("delayed");
        assertThat(drain("queue://notices")).singleElement().asString().contains("expired");
        assertThat(drain("queue://wills")).containsExactly("goodbye");
    }

    private List<Copy> divide() throws IOException {
        List<Copy> parts =
                Stream.generate(Copy::new).limit(partitioning.count()).toList();
        Split split = new Split(partitioning, parts);
        whole.items.forEach(item -> split.item(item.number(), item.kind(), item.fields()));
        for (Copy.Waiting waiting : whole.entries) {
            split.entry(waiting.entry(), waiting.message());
        }
        split.finish();
        return parts;
    }

    private void start(List<Copy> parts) throws IOException {
        for (Copy part : parts) {
            TestKernel kernel = EveryRecord.newKernel();
            kernel.share = new Share(
                    partitioning,
                    kernels.size(),
                    1,
                    (to, consignment) -> to < kernels.size()
                            ? kernels.get(to).border().accept(consignment)
                            : CompletableFuture.failedFuture(new IOException("it has not started")));
            kernels.add(part.into(kernel).start());
        }
    }

    private TestKernel ownerOf(String address) {
        return kernels.get(partitioning.of(Address.parse(address)));
    }

    private List<String> drain(String queue) {
        kernels.forEach(kernel -> kernel.advance(Duration.ofSeconds(5)));
        return ownerOf(queue).drain(queue);
    }
}
