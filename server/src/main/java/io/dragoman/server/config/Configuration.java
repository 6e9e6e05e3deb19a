package io.dragoman.server.config;

import io.dragoman.kernel.routing.Policy;
import io.dragoman.kernel.routing.RouteTable;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Map;

/** A broker's settings, checked and with the defaults filled in. */
public record Configuration(
        List<Listener> listeners,
        InetSocketAddress adminAddress,
        Limits limits,
        int segmentBytes,
        RouteTable routes,
        List<Policy> policies) {

    /** The settings of a broker that is given no file. */
    public static Configuration defaults() {
        return new ConfigurationReader(List.of()).read(Table.absent());
    }

    /**
     * Reads a file, or throws {@link ConfigurationException} for its first mistake.
     *
     * @param environment the values of {@code ${NAME}}
     * @param installedProtocols the names that plugins have added to those a listener may give
     */
    public static Configuration read(
            Path file, Map<String, String> environment, Collection<String> installedProtocols) {
        return new ConfigurationReader(installedProtocols).read(TomlFile.read(file, environment));
    }
}
