package io.dragoman.testkit;

import io.dragoman.api.protocol.ProtocolViolation;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/**
 * Tests a protocol's delivery, redelivery, flow control, translation, bad input and unloading. A test class extends it,
 * and says where the plugin's jar is and how a client connects.
 *
 * <p>All cases of a class share one real broker in this JVM, with the jar in its plugins folder. Clients reach it through
 * a relay that records, splits, stalls and cuts their traffic. A case also fails if the plugin throws anything but a
 * {@link ProtocolViolation}.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@Execution(ExecutionMode.SAME_THREAD)
@ExtendWith(TrialResolver.class)
@Timeout(value = 3, unit = TimeUnit.MINUTES)
public abstract class ProtocolConformance
        implements DeliveryCases, RedeliveryCases, FlowCases, TranslationCases, BadInputCases, UnloadingCases {
    /** JUnit makes one for all cases. */
    protected ProtocolConformance() {}

    /**
     * The plugin's jar. {@link PluginJars#pack} makes one of classes that have only been compiled.
     *
     * @param folder an empty one, which is deleted after the last case
     * @throws Exception to fail all cases
     */
    protected abstract Path pluginJar(Path folder) throws Exception;

    /**
     * Connects a client, and returns when the broker has let it in.
     *
     * @param user null, like the password, for an anonymous client
     * @throws Exception if the broker refuses it
     */
    protected abstract ProtocolClient connect(
            InetSocketAddress broker, @Nullable String user, @Nullable String password) throws Exception;

    /** What the protocol cannot do, each with the reason that its skipped cases report. By default nothing. */
    protected Map<Feature, String> lacks() {
        return Map.of();
    }

    /** The most messages that one subscriber is sent before it acknowledges any. By default 10. */
    protected int window() {
        return 10;
    }

    /** The largest body that the suite expects to pass: at least 256 bytes, and at most the default of 256 KB. */
    protected int maxBodyBytes() {
        return 256 << 10;
    }

    /** TOML to follow the suite's own, which ends within its {@code [[listener]]}: more keys of that, or other tables. */
    protected String configuration() {
        return "";
    }

    /** How long to wait for what must happen. By default 30 seconds. */
    protected Duration patience() {
        return Duration.ofSeconds(30);
    }
}
