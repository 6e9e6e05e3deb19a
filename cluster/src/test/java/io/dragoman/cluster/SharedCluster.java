package io.dragoman.cluster;

import io.dragoman.api.message.AddressPattern;
import io.dragoman.kernel.policy.Policy;
import io.dragoman.kernel.policy.Setting;
import io.dragoman.kernel.routing.Route;
import io.dragoman.kernel.routing.RouteSource;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.ratis.util.FileUtils;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Three nodes with four partitions, for the tests that stop none. They use names of their own. */
final class SharedCluster implements BeforeAllCallback {
    static TestCluster cluster;

    @Override
    public void beforeAll(ExtensionContext context) {
        cluster = context.getRoot()
                .getStore(ExtensionContext.Namespace.GLOBAL)
                .getOrComputeIfAbsent("cluster", unused -> start(), Started.class)
                .cluster;
    }

    private static Started start() {
        try {
            Path folder = Files.createTempDirectory("dragoman-cluster");
            TestCluster started = new TestCluster(folder, 4, 3, "a", "b", "c");
            started.routes = List.of(route(started.in(0, "topic://routed") + ".>", started.in(1, "queue://routed")));
            started.policies =
                    List.of(Policy.of(AddressPattern.parse("queue://limited.>")).with(Setting.MAX_MESSAGES, 1L));
            return new Started(started.startAll(), folder);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Route route(String from, String to) {
        RouteSource source = RouteSource.parse(from);
        return Route.plain(source, List.of(source.target(to)), false);
    }

    private record Started(TestCluster cluster, Path folder) implements AutoCloseable {
        @Override
        public void close() throws IOException {
            cluster.close();
            FileUtils.deleteFully(folder);
        }
    }
}
