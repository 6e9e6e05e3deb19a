package io.dragoman.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClass;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectMethod;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;
import org.junit.platform.launcher.listeners.TestExecutionSummary;

/** Compiles the example plugin, as it is and with one fault at a time, and runs the suite on it. */
class FaultyPluginsTest {
    private static final Path EXAMPLE = Bundled.CHECKOUT.resolve("examples/plugin-line/src");
    private static final String SEND = "session.send(";
    private static final String WRITE = "say(\"MSG \"";
    private static final String SUITE = "extends ProtocolConformance {";

    /** For a fault that shows only when time runs out. On a busy machine an earlier step may then be the late one. */
    private static final String IMPATIENT_SUITE =
            SUITE + "protected java.time.Duration patience() { return java.time.Duration.ofSeconds(1); }";

    @TempDir
    Path folder;

    /** The case that must catch it, a pattern of what that says, and pairs of a text in the source and its change. */
    record Fault(String testCase, String complaint, String... changes) {
        @Override
        public String toString() {
            return testCase;
        }
    }

    static Stream<Fault> faults() {
        return Stream.of(
                new Fault(
                        "sentMessagesArriveOnceAndInOrder",
                        "\\[0, 0, 1, 1",
                        SEND,
                        SEND + "message.build(), Completion.IGNORED);" + SEND),
                new Fault("aRefusedMessageIsNotConfirmed", "was confirmed", "refusal == null ?", "true ?"),
                new Fault(
                        "aLoginDecidesWhatAClientMay",
                        "wrong password was let in",
                        "word.isEmpty() ? null : word, Bytes.utf8(rest)",
                        "null, null"),
                new Fault(
                        "aMessageOutlivesABrokenConnection",
                        "never reached its client",
                        WRITE,
                        "delivery.settle(Settlement.ACCEPT);" + WRITE),
                new Fault(
                        "aSubscriberHoldsNoMoreThanItsWindow",
                        "holds 30 messages",
                        "completion), window)",
                        "completion), 1000)"),
                new Fault(
                        "textCrosses",
                        "from the client",
                        "length + 1, UTF_8",
                        "length + 1, java.nio.charset.StandardCharsets.ISO_8859_1"),
                new Fault(
                        "anAwkwardMessageArrivesWholeOrIsDeadLettered",
                        "arrived or were dead-lettered",
                        "Settlement.undeliverable(",
                        "true ? Settlement.ACCEPT : Settlement.reject("),
                new Fault(
                        "onlyItsOwnClientsAreRecognized",
                        "a client of stomp",
                        "firstBytes, \"HELLO\"",
                        "firstBytes, \"HELLO\", \"S\""),
                new Fault(
                        "corruptInputIsHarmless",
                        "line threw java.lang.IllegalArgumentException",
                        "catch (IllegalArgumentException",
                        "catch (ArithmeticException"),
                new Fault(
                        "inputThatIsCutShortIsHarmless",
                        "a message that was cut",
                        "private void obey(",
                        "protected void decodeLast(ByteBuf rest) { decode(io.netty.buffer.Unpooled.buffer().writeBytes(rest).writeByte(10)); } private void obey("),
                new Fault(
                        "anEndlessFrameEndsItsConnection",
                        "kept the connection open|no message reached",
                        "length < 0 ? input.readableBytes() : length",
                        "length",
                        SUITE,
                        IMPATIENT_SUITE),
                new Fault(
                        "removalLeavesNothingBehind",
                        "classes to be collected|no message reached",
                        "session = opened;",
                        "session = opened; System.getProperties().put(\"line.leak\", this);",
                        SUITE,
                        IMPATIENT_SUITE));
    }

    @Test
    void theExamplePassesAndWhatItLacksIsSkipped() throws Exception {
        TestExecutionSummary summary = run(null);

        assertThat(summary.getFailures())
                .extracting(TestExecutionSummary.Failure::getException)
                .isEmpty();
        assertThat(summary.getTestsAbortedCount()).isEqualTo(7);
        assertThat(summary.getTestsSucceededCount())
                .isEqualTo(summary.getTestsFoundCount() - 7)
                .isGreaterThan(20);
    }

    @Test
    void theExampleHasUnder200Lines() throws IOException {
        long lines = 0;
        for (Path source : sourcesIn("main")) {
            lines += Files.readAllLines(source).size();
        }
        assertThat(lines).isBetween(1L, 199L);
    }

    @ParameterizedTest
    @MethodSource("faults")
    void aFaultIsCaught(Fault fault) throws Exception {
        try {
            assertThat(run(fault.testCase(), fault.changes()).getFailures())
                    .singleElement()
                    .satisfies(failure ->
                            assertThat(failure.getException().getMessage()).containsPattern(fault.complaint()));
        } finally {
            System.getProperties().remove("line.leak");
        }
    }

    /** Runs one case, or all for null. */
    private TestExecutionSummary run(String testCase, String... changes) throws Exception {
        Path classes =
                Files.createDirectories(folder.resolve("classes/META-INF")).getParent();
        Files.copy(
                EXAMPLE.resolve("main/resources/META-INF/extensions.idx"), classes.resolve("META-INF/extensions.idx"));
        List<String> arguments = new ArrayList<>(List.of("-proc:none", "-encoding", "UTF-8", "-d", classes.toString()));
        for (Path source : sourcesIn("")) {
            String text = Files.readString(source);
            for (int i = 0; i < changes.length; i += 2) {
                text = text.replace(changes[i], changes[i + 1]);
            }
            arguments.add(Files.writeString(folder.resolve(source.getFileName()), text)
                    .toString());
        }
        assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, arguments.toArray(String[]::new)))
                .isZero();

        try (var loader = new URLClassLoader(
                new URL[] {classes.toUri().toURL()}, getClass().getClassLoader())) {
            Class<?> suite = loader.loadClass("example.line.LineConformanceTest");
            var selector =
                    testCase == null ? selectClass(suite) : selectMethod(suite, testCase, "io.dragoman.testkit.Trial");
            var listener = new SummaryGeneratingListener();
            LauncherFactory.create()
                    .execute(
                            LauncherDiscoveryRequestBuilder.request()
                                    .selectors(selector)
                                    .build(),
                            listener);
            return listener.getSummary();
        }
    }

    private static List<Path> sourcesIn(String part) throws IOException {
        try (Stream<Path> files = Files.walk(EXAMPLE.resolve(part))) {
            return files.filter(file -> file.toString().endsWith(".java")).toList();
        }
    }
}
