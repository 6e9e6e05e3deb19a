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
import java.util.TreeMap;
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
    private final Map<String, StoreProvider> stores = new TreeMap<>();
    private final Set<String> protocolNames = new TreeSet<>(BUNDLED_PROTOCOLS);
    private final Map<String, Protocol> installedProtocols = new TreeMap<>();
    private final Map<InetSocketAddress, String> boundBy = new LinkedHashMap<>();
    private final Map<InetSocketAddress, String> udpBoundBy = new LinkedHashMap<>();
    private boolean openToOtherMachines;
    private boolean freePorts;

    ConfigurationReader(Map<String, ? extends List<? extends ExtensionPoint>> plugins) {
        this.plugins = plugins;
        plugins.values().stream().flatMap(List::stream).forEach(extension -> {
            if (extension instanceof Protocol protocol) {
                protocolNames.add(protocol.name());
                installedProtocols.put(protocol.name(), protocol);
            }
            if (extension instanceof StoreProvider store) {
                stores.put(store.type(), store);
            }
        });
    }

    /** If so, every port is read as 0, and one listener stands for the default five. */
    ConfigurationReader onFreePorts(boolean free) {
        freePorts = free;
        return this;
    }

    Configuration read(Table file) {
        return read(file, PluginSetup.none());
    }

    Configuration read(Table file, PluginSetup before) {
        file.allowOnly(
                "listener", "admin", "limits", "store", "route", "policy", "auth", "plugin", "cluster", "bridge");
        List<Table> listeners = file.tables("listener");
        requireKnownPlugins(file.table("plugin"));
        PluginSetup setup = before.read(file, plugins);
        Accounts accounts = setup.accounts();
        openToOtherMachines = AuthReader.allowsOtherMachines(file.table("auth"), accounts);
        Limits limits =
                LimitsReader.read(file.table("limits"), Runtime.getRuntime().maxMemory());
        Table admin = file.table("admin").allowOnly("bind", "tls");
        // Defaults take their ports first, so that a clash is reported at a line of the file.
        List<Listener> defaultListeners = listeners.isEmpty() ? defaultListeners() : List.of();
        InetSocketAddress adminAddress = admin.optional("bind")
                .map(value -> bind(value, boundBy))
                .orElseGet(() -> bindByDefault(DEFAULT_ADMIN_PORT, "admin port"));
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
                file.optional("cluster").isEmpty() ? null : ClusterReader.read(file, this::claim),
                RoutingReader.routing(file.tables("route"), plugins.values()),
                PolicyReader.policies(file.tables("policy")),
                file.optional("bridge").isEmpty()
                        ? List.of()
                        : BridgeReader.read(file.tables("bridge"), plugins.values()),
                setup);
    }

    // A bundled protocol may come later. Any other plugin may be what keeps clients out, so its table is not just
    // ignored.
    private void requireKnownPlugins(Table tables) {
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
    }

    private List<Listener> defaultListeners() {
        return DEFAULT_PORTS.stream()
                .limit(freePorts ? 1 : DEFAULT_PORTS.size())
                .map(port -> Listener.at(bindByDefault(port, "listeners")))
                .toList();
    }

    private Listener listener(Table listener) {
        listener.allowOnly(
                "bind", "protocols", "allowed_origins", "tls", "proxy_protocol", "transport", "verify_addresses");
        List<String> protocols = new ArrayList<>();
        for (Value name : protocolsOf(listener)) {
            protocols.add(protocol(name));
        }
        InetSocketAddress address =
                bind(listener.required("bind"), DatagramSettings.isUdp(listener) ? udpBoundBy : boundBy);
        DatagramSettings udp = DatagramSettings.read(listener, address, protocolsOf(listener), installedProtocols);
        return new Listener(
                address,
                List.copyOf(protocols),
                listener.optional("allowed_origins")
                        .map(ConfigurationReader::origins)
                        .orElse(Origins.LOOPBACK),
                listener.optional("tls").map(TlsIdentity::read).orElse(null),
                listener.optional("proxy_protocol").map(Value::flag).orElse(false),
                udp);
    }

    private static List<Value> protocolsOf(Table listener) {
        return listener.optional("protocols").map(Value::oneOrMore).orElse(List.of());
    }

    /** A name that no plugin has is waited for, unless it looks like a slip. */
    private String protocol(Value name) {
        String written = name.text();
        if (!written.matches("[A-Za-z0-9._-]+") || Spelling.isCloseToAny(written, protocolNames)) {
            return name.choice(protocolNames);
        }
        LOG.warn("{}: no plugin has the protocol \"{}\" yet", name.place(), written);
        return written;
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

    private InetSocketAddress bind(Value value, Map<InetSocketAddress, String> taken) {
        InetSocketAddress written = value.as(Units::parseSocketAddress);
        InetSocketAddress address = freePorts ? new InetSocketAddress(written.getAddress(), 0) : written;
        if (!address.getAddress().isLoopbackAddress() && !openToOtherMachines) {
            throw value.mistake(Units.format(address) + " can be reached from other machines, and anyone would be let "
                    + "in. Add an [[auth.user]], bind to 127.0.0.1, or set allow_anonymous = true under [auth].");
        }
        claim(value, address, taken);
        return address;
    }

    private void claim(Value value, InetSocketAddress address) {
        claim(value, address, boundBy);
    }

    private static void claim(Value value, InetSocketAddress address, Map<InetSocketAddress, String> taken) {
        taken.forEach((other, owner) -> {
            if (clash(address, other)) {
                throw value.mistake("port " + address.getPort() + " is already used by " + owner + ". Choose another.");
            }
        });
        taken.put(address, "line " + value.line());
    }

    private static boolean clash(InetSocketAddress one, InetSocketAddress other) {
        return one.getPort() != 0
                && one.getPort() == other.getPort()
                && (one.equals(other)
                        || one.getAddress().isAnyLocalAddress()
                        || other.getAddress().isAnyLocalAddress());
    }
}
