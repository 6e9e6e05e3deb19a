package io.dragoman.kernel;

import static io.dragoman.kernel.TestKernel.message;
import static io.dragoman.kernel.TestKernel.policy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.Assurance;
import io.dragoman.kernel.journal.Damage;
import io.dragoman.kernel.journal.Progress;
import io.dragoman.kernel.journal.StoreException;
import io.dragoman.kernel.journal.Verification;
import io.dragoman.kernel.policy.Setting;
import io.dragoman.kernel.upkeep.Salvage;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DamageTest {
    private static final String CHECKPOINT = ".checkpoint";

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void everyFlippedByteIsFoundAndNoneIsDeliveredOrTakenForATornTail(boolean encrypted) throws IOException {
        TestKernel original = twoJournals(encrypted);
        List<String> sent = List.of("one", "two", "three");
        original.start().connect().send("topic://t", sent.get(0));
        original.stop();
        original.start().connect().send("topic://t", sent.get(1), sent.get(2));
        original.advance(Duration.ofSeconds(1));
        assertThat(verify(original, new ArrayList<>())).isEmpty();

        int harmless = 0;
        for (String volume : List.of("journal", "fast")) {
            for (String name : diskOf(original, volume).segments()) {
                for (int offset = 0; offset < diskOf(original, volume).bytes(name).length; offset++) {
                    TestKernel kernel = copy(original, twoJournals(encrypted));
                    diskOf(kernel, volume).bytes(name)[offset] ^= (byte) (1 << offset % 8);
                    harmless += isFound(kernel, volume + "/" + name, offset) ? 0 : 1;
                    deliversAllOrStops(kernel, sent);
                }
            }
        }
        // The last batch, which only vouches for those before it.
        assertThat(harmless).isBetween(1, 64);
    }

    @Test
    void theBytesOfATornTailAreKeptAside() {
        TestKernel kernel = new TestKernel().start();
        kernel.connect().send("queue://q", "whole", "torn at the end");
        kernel.disk.flipByteIn("torn");

        assertThat(kernel.start().drain("queue://q")).containsExactly("whole");
        assertThat(new String(kernel.disk.bytes("0000000001.cut"), StandardCharsets.ISO_8859_1))
                .contains("orn at the end")
                .doesNotContain("whole");
    }

    @Test
    void aSecondAfterTheLastWriteItIsKnownToBeWhole() {
        TestKernel kernel = new TestKernel().start();
        kernel.connect().send("queue://q", "damaged");
        kernel.advance(Duration.ofSeconds(1));
        kernel.disk.flipByteIn("damaged");

        assertThatThrownBy(kernel::start).hasMessageContainingAll("is damaged at offset", "dragoman store salvage");
    }

    @Test
    void aSalvageLosesOnlyTheDamagedMessage() throws IOException {
        TestKernel kernel = new TestKernel().start();
        kernel.connect().send("queue://q", "first", "damaged", "third");
        kernel.disk.flipByteIn("damaged");
        Copy copy = new Copy();

        assertThat(salvage(kernel, copy).lostEntries()).isEqualTo(1);
        assertThat(copy.into(new TestKernel()).start().drain("queue://q")).containsExactly("first", "third");
    }

    @Test
    void theMessagesOfALostQueueGoToANewOne() throws IOException {
        TestKernel kernel = new TestKernel().start();
        TestClient client = kernel.connect();
        kernel.await(kernel.inspector().create(Address.queue("orders")));
        client.send("queue://orders", "first", "second");
        kernel.disk.flipByteIn("orders");
        Copy copy = new Copy();
        List<String> newQueues = salvage(kernel, copy).newQueues();

        assertThat(copy.into(new TestKernel()).start().drain("queue://" + newQueues.get(0)))
                .containsExactly("first", "second");
    }

    @Test
    void aSalvageWorksOutASegmentsHeader() throws IOException {
        TestKernel kernel = EveryRecord.newKernel();
        kernel.key = TestKernel.key(1);
        EveryRecord.fill(kernel);
        kernel.disk.segments().forEach(name -> Arrays.fill(kernel.disk.bytes(name), 0, 40, (byte) 0));
        Copy copy = new Copy();
        salvage(kernel, copy);

        EveryRecord.check(copy.into(EveryRecord.newKernel()).start());
    }

    @Test
    void aBrokerRunsOnWhatIsSalvagedFromAnyDamage() throws IOException {
        TestKernel original = EveryRecord.newKernel();
        EveryRecord.fill(original);
        int whole = Copy.of(original).entries.size();
        for (int seed = 0; seed < 10 * Integer.getInteger("dragoman.seeds", 30); seed++) {
            TestKernel kernel = copy(original, EveryRecord.newKernel());
            ruin(kernel.disk, new Random(seed));
            Copy copy = new Copy();
            salvage(kernel, copy);
            assertThat(copy.entries.size()).as("seed %s", seed).isGreaterThan(whole / 2);

            TestKernel rescued = copy.into(EveryRecord.newKernel()).start();
            TestClient client = rescued.connect().subscribe("topic://>", Assurance.AT_LEAST_ONCE);
            rescued.resume("device").inbox.acceptAll();
            rescued.resume("member").inbox.acceptAll();
            client.send(message("topic://state", "new").retain(true));
            rescued.advance(Duration.ofHours(2));
            assertThat(client.inbox.texts()).as("seed %s", seed).contains("new");
        }
    }

    private static void ruin(FakeDisk disk, Random random) throws IOException {
        if (random.nextInt(4) > 0) {
            disk.delete(disk.endingIn(CHECKPOINT).get(0));
        }
        String name = disk.segments().get(random.nextInt(disk.segments().size()));
        if (random.nextInt(20) == 0) {
            disk.delete(name);
        } else {
            byte[] bytes = disk.bytes(name);
            for (int holes = 1 + random.nextInt(3); holes > 0; holes--) {
                int start = random.nextInt(bytes.length);
                Arrays.fill(bytes, start, Math.min(bytes.length, start + 1 + random.nextInt(200)), (byte) 0xEE);
            }
        }
    }

    private static TestKernel twoJournals(boolean encrypted) {
        TestKernel kernel = new TestKernel();
        kernel.segmentBytes = 4096;
        kernel.addJournal("fast");
        kernel.key = encrypted ? TestKernel.key(1) : null;
        kernel.routes = List.of(RoutingTest.route("topic://t", false, null, "queue://a", "queue://b"));
        kernel.policies = List.of(policy("queue://b").with(Setting.JOURNAL, "fast"));
        return kernel;
    }

    private static FakeDisk diskOf(TestKernel kernel, String volume) {
        return kernel.otherDisks.getOrDefault(volume, kernel.disk);
    }

    private static TestKernel copy(TestKernel from, TestKernel to) {
        for (String volume : List.of("journal", "fast")) {
            diskOf(from, volume)
                    .list()
                    .forEach(name ->
                            diskOf(to, volume).put(name, diskOf(from, volume).bytes(name)));
        }
        return to;
    }

    private static List<String> verify(TestKernel kernel, List<Damage> found) throws IOException {
        return Verification.run(kernel.volumes(), kernel.journalSettings(), found::add, Progress.IGNORED);
    }

    /** Either the damage is named, or it is in the very last batch and there is a warning. */
    private static boolean isFound(TestKernel kernel, String file, int offset) throws IOException {
        List<Damage> found = new ArrayList<>();
        List<String> warnings = verify(kernel, found);
        if (found.isEmpty()) {
            assertThat(warnings)
                    .as("%s at %s", file, offset)
                    .singleElement()
                    .asString()
                    .contains(file);
        } else {
            assertThat(found.get(0).file()).as("at %s", offset).isEqualTo(file);
            assertThat(found.get(0).offset()).as(file).isBetween(offset - 250L, (long) offset);
        }
        return !found.isEmpty();
    }

    private static void deliversAllOrStops(TestKernel kernel, List<String> sent) {
        kernel.mayFail = true;
        try {
            kernel.start();
        } catch (StoreException refusal) {
            assertThat(refusal).hasMessageContaining("is damaged at offset");
            return;
        }
        for (String queue : List.of("queue://a", "queue://b")) {
            List<String> texts =
                    kernel.failures.isEmpty() ? kernel.connect().consume(queue).texts() : List.of();
            assertThat(texts).isEqualTo(kernel.failures.isEmpty() ? sent : sent.subList(0, texts.size()));
        }
        kernel.failures.forEach(failure -> assertThat(failure).hasMessageContaining("is damaged at offset"));
    }

    private static Salvage.Outcome salvage(TestKernel kernel, Copy copy) throws IOException {
        return Salvage.read(kernel.volumes(), kernel.journalSettings(), copy, damage -> {}, Progress.IGNORED);
    }
}
