package io.dragoman.server.plugin;

import io.dragoman.admin.AdminHost;
import io.dragoman.api.protocol.AccessProvider;
import io.dragoman.api.protocol.Protocol;
import io.dragoman.api.store.StoreProvider;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.jar.JarFile;
import java.util.stream.Stream;
import java.util.zip.ZipException;
import org.jspecify.annotations.Nullable;
import org.pf4j.ExtensionPoint;
import org.pf4j.PluginDescriptor;
import org.pf4j.PluginRuntimeException;
import org.pf4j.PluginState;
import org.pf4j.util.StringUtils;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The plugins of one folder, and the protocols that they add. A jar that cannot serve is logged with the reason and
 * left out. Open and close a host on one thread at a time; its protocols may be used from any.
 */
public final class PluginHost implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(PluginHost.class);

    private final PrivateCopies copies;
    private final JarManager manager;
    private final SortedMap<String, Protocol> protocols = new TreeMap<>();
    private final SortedMap<String, List<ExtensionPoint>> extensionsByPlugin = new TreeMap<>();
    private final SortedMap<String, StoreProvider> storeProviders = new TreeMap<>();
    private final List<AdminHost.Plugin> outcomes = new ArrayList<>();

    private PluginHost(PrivateCopies copies, String systemVersion) {
        this.copies = copies;
        this.manager = new JarManager(copies.folder(), systemVersion);
    }

    /**
     * Loads every jar of the folder, in the order of their names.
     *
     * @param systemVersion what a plugin's {@code Plugin-Requires} is checked against
     * @throws IOException with a message for the user, if the folder cannot be listed or no copies can be made
     */
    public static PluginHost open(@Nullable Path folder, String systemVersion) throws IOException {
        List<Path> jars = folder == null ? List.of() : jarsIn(folder);
        Path temporary = Path.of(System.getProperty("java.io.tmpdir"));
        PluginHost host;
        try {
            host = new PluginHost(PrivateCopies.createIn(temporary), systemVersion);
        } catch (IOException unwritable) {
            throw new IOException(
                    "cannot write to " + temporary
                            + ", where plugins are copied. Set java.io.tmpdir to another folder.",
                    unwritable);
        }
        jars.forEach(host::load);
        return host;
    }

    /** The installed protocols, in the order of their names. */
    public List<Protocol> protocols() {
        return List.copyOf(protocols.values());
    }

    /** The protocols and access providers that each plugin added, by its id. */
    public Map<String, List<ExtensionPoint>> extensionsByPlugin() {
        return Collections.unmodifiableMap(extensionsByPlugin);
    }

    /** The kinds of store that plugins added, by type. */
    public Map<String, StoreProvider> storeProviders() {
        return Collections.unmodifiableMap(storeProviders);
    }

    /** Like {@link #extensionsByPlugin}, but new instances, which can be configured without disturbing those that serve. */
    public Map<String, List<ExtensionPoint>> freshExtensions() {
        Map<String, List<ExtensionPoint>> fresh = new TreeMap<>();
        extensionsByPlugin.forEach((id, extensions) ->
                fresh.put(id, extensions.stream().map(PluginHost::another).toList()));
        return fresh;
    }

    /** What became of each jar, in the order of their names. */
    public List<AdminHost.Plugin> outcomes() {
        return List.copyOf(outcomes);
    }

    /** The names of {@link #protocols}. */
    public List<String> protocolNames() {
        return List.copyOf(protocols.keySet());
    }

    @Override
    public void close() {
        manager.unloadPlugins();
        copies.close();
    }

    private static List<Path> jarsIn(Path folder) throws IOException {
        if (!Files.isDirectory(folder)) {
            throw new IOException("there is no plugins folder at " + folder);
        }
        try (Stream<Path> files = Files.list(folder)) {
            // Hidden files are the leavings of editors, copying tools and macOS.
            return files.filter(file -> file.getFileName().toString().matches("[^.].*\\.jar"))
                    .sorted()
                    .toList();
        } catch (IOException unlisted) {
            throw new IOException("cannot read the plugins folder " + folder, unlisted);
        }
    }

    private void load(Path jar) {
        String ownId = null;
        try {
            Path copy = copies.copy(jar);
            PluginDescriptor descriptor = describe(copy);
            ownId = descriptor.getPluginId();
            manager.loadPlugin(copy);
            Set<ExtensionPoint> extensions = new LinkedHashSet<>();
            Map<String, Protocol> added = start(descriptor, extensions);
            extensions.addAll(added.values());
            protocols.putAll(added);
            extensionsByPlugin.put(ownId, List.copyOf(extensions));
            outcomes.add(new AdminHost.Plugin(ownId, descriptor.getVersion(), null, List.copyOf(added.keySet())));
            LOG.debug("Loaded the plugin {} {} from {}", ownId, descriptor.getVersion(), jar);
        } catch (IOException | ReflectiveOperationException | RuntimeException | LinkageError problem) {
            LOG.error("Skipped the plugin {}: {}", jar, reason(problem));
            outcomes.add(new AdminHost.Plugin(
                    ownId == null ? jar.getFileName().toString() : ownId, null, reason(problem), List.of()));
            LOG.debug("Why {} was skipped", jar, problem);
            if (ownId != null && manager.getPlugin(ownId) != null) {
                manager.unloadPlugin(ownId);
            }
        }
    }

    private PluginDescriptor describe(Path jar) throws IOException {
        try (JarFile archive = new JarFile(jar.toFile())) {
            if (archive.getManifest() == null) {
                throw refusal("it has no manifest");
            }
        }
        PluginDescriptor descriptor = manager.describe(jar);
        if (StringUtils.isNullOrEmpty(descriptor.getPluginId()) || StringUtils.isNullOrEmpty(descriptor.getVersion())) {
            throw refusal("its manifest lacks Plugin-Id or Plugin-Version");
        }
        if (manager.getPlugin(descriptor.getPluginId()) != null) {
            throw refusal("another jar already has the id " + descriptor.getPluginId());
        }
        return descriptor;
    }

    // PF4J's own lookup logs an extension that cannot be made and goes on, which would leave half a plugin serving.
    private Map<String, Protocol> start(PluginDescriptor descriptor, Set<ExtensionPoint> accessProviders)
            throws ReflectiveOperationException {
        String id = descriptor.getPluginId();
        if (manager.getPlugin(id).getPluginState() == PluginState.DISABLED) {
            throw refusal(
                    "it requires Dragoman " + descriptor.getRequires() + ", and this is " + manager.getSystemVersion());
        }
        if (manager.startPlugin(id) != PluginState.STARTED) {
            throw refusal("it did not start: " + manager.getPlugin(id).getFailedException());
        }
        Set<String> classNames = Objects.requireNonNullElse(manager.getExtensionClassNames(id), Set.of());
        if (classNames.isEmpty()) {
            throw refusal("it lists no protocol or store in META-INF/extensions.idx");
        }
        Map<String, Protocol> found = new TreeMap<>();
        Map<String, StoreProvider> stores = new TreeMap<>();
        for (String className : classNames) {
            Class<?> type = manager.getPluginClassLoader(id).loadClass(className);
            Object extension = type.getConstructor().newInstance();
            if (extension instanceof AccessProvider provider) {
                accessProviders.add(provider);
                if (!(extension instanceof Protocol)) {
                    continue;
                }
            }
            if (extension instanceof StoreProvider store) {
                if (storeProviders.containsKey(store.type()) || stores.put(store.type(), store) != null) {
                    throw refusal("the store " + store.type() + " is already installed");
                }
                continue;
            }
            if (!(extension instanceof Protocol protocol)) {
                throw refusal(className + " does not implement " + Protocol.class.getName() + " or StoreProvider");
            }
            if (protocols.containsKey(protocol.name()) || found.put(protocol.name(), protocol) != null) {
                throw refusal("the protocol " + protocol.name() + " is already installed");
            }
        }
        storeProviders.putAll(stores);
        return found;
    }

    private static ExtensionPoint another(ExtensionPoint extension) {
        try {
            return extension.getClass().getConstructor().newInstance();
        } catch (ReflectiveOperationException problem) {
            throw new IllegalStateException(
                    "cannot make a second " + extension.getClass().getName(), problem);
        }
    }

    private static PluginRuntimeException refusal(String reason) {
        return new PluginRuntimeException(reason);
    }

    private static String reason(Throwable problem) {
        if (problem instanceof ZipException) {
            return "it is not a complete jar (" + problem.getMessage() + ")";
        }
        if (problem instanceof InvocationTargetException || problem instanceof ExceptionInInitializerError) {
            return "its protocol threw " + problem.getCause();
        }
        return problem instanceof PluginRuntimeException ? String.valueOf(problem.getMessage()) : problem.toString();
    }
}
