package io.dragoman.interop.support;

import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArraySet;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.extension.AfterTestExecutionCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * Applies to all tests, through the service loader: makes Awaitility patient enough for a loaded machine, and prints
 * the log of each broker that ran during a test that failed.
 */
public final class EveryTest implements BeforeAllCallback, BeforeEachCallback, AfterTestExecutionCallback {
    private static final int LINES_SHOWN = 100;
    private static final Set<Broker> BROKERS = new CopyOnWriteArraySet<>();

    static void watch(Broker broker) {
        BROKERS.add(broker);
    }

    @Override
    public void beforeAll(ExtensionContext context) {
        Awaitility.setDefaultTimeout(Duration.ofSeconds(30));
        Awaitility.setDefaultPollDelay(Duration.ZERO);
        Awaitility.setDefaultPollInterval(Duration.ofMillis(25));
        // Otherwise a client's dying thread, left over from a broker that was killed, fails whichever test is waiting.
        Awaitility.doNotCatchUncaughtExceptionsByDefault();
    }

    @Override
    public void beforeEach(ExtensionContext context) {
        BROKERS.removeIf(broker -> !broker.isRunning());
    }

    @Override
    public void afterTestExecution(ExtensionContext context) {
        if (context.getExecutionException().isEmpty()) {
            return;
        }
        for (Broker broker : BROKERS) {
            List<String> lines = broker.log().lines().toList();
            System.err.println("The broker's log when " + context.getDisplayName() + " failed:");
            lines.subList(Math.max(0, lines.size() - LINES_SHOWN), lines.size())
                    .forEach(line -> System.err.println("  | " + line));
        }
    }
}
