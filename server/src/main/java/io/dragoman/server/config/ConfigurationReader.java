package io.dragoman.server.config;

import io.dragoman.api.protocol.Protocol;
import io.dragoman.api.store.StoreProvider;
import io.dragoman.server.access.Accounts;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.pf4j.ExtensionPoint;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Gives the tables of a file their meaning. Each table has a method here that names its keys and their defaults; routes
 * and policies are in {@link RoutingReader}. One instance reads one file.
 */
final class ConfigurationReader {
    private static final Logger LOG = LoggerFactory.getLogger(Configuration.class);

    private static final String DEFAULT_HOST = "127.0.0.1";
    private static final List<Integer> DEFAULT_PORTS = List.of(1883, 5672, 61613, 61616, 5222);
    private static final int DEFAULT_ADMIN_PORT = 8161;

    /** These stay valid names when their jar is taken away, so that the other protocols go on working. */
    private static final List<String> BUNDLED_PROTOCOLS = List.of("amqp", "mqtt", "openwire", "stomp", "xmpp");

    private final Map<String, ? extends List<? extends ExtensionPoint>> plugins;
    private final Map<String, StoreProvider> stores;
    private final Set<String> protocolNames = new TreeSet<>(BUNDLED_PROTOCOLS);
    private final Map<InetSocketAddress, String> boundBy = new LinkedHashMap<>();
    private final AuthReader auth = new AuthReader();
    private boolean openToOtherMachines;
    private boolean freePorts;

    ConfigurationReader(
            Map<String, ? extends List<? extends ExtensionPoint>> plugins, Map<String, StoreProvider> stores) {
        this.plugins = plugins;
        this.stores = stores;
        plugins.values().stream()
                .flatMap(List::stream)
                .filter(Protocol.class::isInstance)
                .forEach(protocol -> protocolNames.add(((Protocol) protocol).name()));
    }

    /** If so, every port is read as 0, and one listener stands for the default five. */
    ConfigurationReader onFreePorts(boolean free) {
        freePorts = free;
        return this;
    }

    Configuration read(Table file) {
        file.allowOnly("listener", "admin", "limits", "store", "route", "policy", "auth", "plugin");
        configurePlugins(file.table("plugin"));
        List<Table> listeners = file.tables("listener");
        Accounts accounts = auth.read(file.table("auth"), listeners);
        openToOtherMachines = AuthReader.allowsOtherMachines(file.table("auth"), accounts);
        Limits limits =
                LimitsReader.read(file.table("limits"), Runtime.getRuntime().maxMemory());
        Table admin = file.table("admin").allowOnly("bind", "tls");
        // Defaults take their ports first, so that a clash is reported at a line of the file.
        List<Listener> defaultListeners = listeners.isEmpty() ? defaultListeners() : List.of();
        InetSocketAddress adminAddress =
                admin.optional("bind").map(this::bind).orElseGet(() -> bindByDefault(DEFAULT_ADMIN_PORT, "admin port"));
        return new Configuration(
                listeners.isEmpty()
                        ? defaultListeners
                        : listeners.stream().map(this::listener).toList(),
                adminAddress,
                admin.optional("tls").map(TlsIdentity::read).orElse(null),
                limits,
                ClientLimitsReader.read(file.table("limits"), limits),
                accounts,
                StoreReader.read(file.table("store"), file.tables("policy"), stores),
                RoutingReader.routing(file.tables("route"), plugins.values()),
                PolicyReader.policies(file.tables("policy")));
    }

    private void configurePlugins(Table tables) {
        Set<String> ids = new TreeSet<>(BUNDLED_PROTOCOLS);
        ids.addAll(plugins.keySet());
        tables.values().forEach((id, table) -> {
            if (!ids.contains(id)) {
                throw table.mistake("no plugin with this id is installed. " + Spelling.advice(id, ids));
            }
            if (!plugins.containsKey(id)) {
                LOG.warn("{}: ignored, as its jar is not installed", table.place());
            }
        });
        plugins.forEach((id, extensions) -> PluginSettings.configure(extensions, tables.table(id), auth));
    }

    private List<Listener> defaultListeners() {
        return DEFAULT_PORTS.stream()
                .limit(freePorts ? 1 : DEFAULT_PORTS.size())
                .map(port -> Listener.at(bindByDefault(port, "listeners")))
                .toList();
    }

    private Listener listener(Table listener) {
        listener.allowOnly("bind", "protocols", "allowed_origins", "tls", "proxy_protocol");
        List<String> protocols = new ArrayList<>();
        for (Value name : listener.optional("protocols").map(Value::oneOrMore).orElse(List.of())) {
            protocols.add(name.choice(protocolNames));
        }
        return new Listener(
                bind(listener.required("bind")),
                List.copyOf(protocols),
                listener.optional("allowed_origins")
                        .map(ConfigurationReader::origins)
                        .orElse(Origins.LOOPBACK),
                listener.optional("tls").map(TlsIdentity::read).orElse(null),
                listener.optional("proxy_protocol").map(Value::flag).orElse(false));
    }

    private static Origins origins(Value list) {
        return new Origins(Set.copyOf(list.oneOrMore().stream()
                .map(origin -> origin.as(Origins::parse))
                .toList()));
    }

    private InetSocketAddress bindByDefault(int port, String what) {
        InetSocketAddress address = Units.parseSocketAddress(DEFAULT_HOST + ":" + (freePorts ? 0 : port));
        boundBy.put(address, "the default " + what);
        return address;
    }

    private InetSocketAddress bind(Value value) {
        InetSocketAddress written = value.as(Units::parseSocketAddress);
        InetSocketAddress address = freePorts ? new InetSocketAddress(written.getAddress(), 0) : written;
        if (!address.getAddress().isLoopbackAddress() && !openToOtherMachines) {
            throw value.mistake(Units.format(address) + " can be reached from other machines, and anyone would be let "
                    + "in. Add an [[auth.user]], bind to 127.0.0.1, or set allow_anonymous = true under [auth].");
        }
        boundBy.forEach((other, owner) -> {
            if (clash(address, other)) {
                throw value.mistake("port " + address.getPort() + " is already used by " + owner + ". Choose another.");
            }
        });
        boundBy.put(address, "line " + value.line());
        return address;
    }

    private static boolean clash(InetSocketAddress one, InetSocketAddress other) {
        return one.getPort() != 0
                && one.getPort() == other.getPort()
                && (one.equals(other)
                        || one.getAddress().isAnyLocalAddress()
                        || other.getAddress().isAnyLocalAddress());
    }
}
