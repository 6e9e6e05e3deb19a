package io.dragoman.server.plugin;

import io.dragoman.api.protocol.Protocol;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.pf4j.ExtensionPoint;

/** One start of one version of a plugin. Two are equal only if they are the same. It is immutable. */
final class LoadedPlugin {
    private final String id;
    private final @Nullable String version;
    private final List<ExtensionPoint> extensions;
    private final List<Kind.Name> names = new ArrayList<>();
    private final @Nullable StartedJar origin;
    private final PluginMetrics metrics;

    /** Without an origin it is from the class path, and stays for good. */
    LoadedPlugin(
            String id, @Nullable String version, List<? extends ExtensionPoint> extensions, @Nullable StartedJar origin)
            throws Unusable {
        this.id = id;
        this.version = version;
        this.extensions = List.copyOf(extensions);
        this.origin = origin;
        this.metrics = new PluginMetrics(id, extensions);
        extensions.forEach(extension -> names.addAll(PluginContext.call(extension, () -> Kind.namesOf(extension))));
    }

    /** Makes an extension of each class that an index names. */
    static List<ExtensionPoint> instantiate(Collection<String> classNames, ClassLoader loader)
            throws ReflectiveOperationException, Unusable {
        List<ExtensionPoint> extensions = new ArrayList<>();
        ClassLoader outer = PluginContext.enter(loader);
        try {
            for (String className : classNames) {
                Class<?> type = loader.loadClass(className);
                Kind.require(type);
                try {
                    extensions.add((ExtensionPoint) type.getConstructor().newInstance());
                } catch (NoSuchMethodException | IllegalAccessException | InstantiationException hidden) {
                    throw new Unusable(className + " must be a public class with a public constructor of no arguments");
                }
            }
        } finally {
            PluginContext.set(outer);
        }
        return extensions;
    }

    String id() {
        return id;
    }

    @Nullable
    String version() {
        return version;
    }

    List<ExtensionPoint> extensions() {
        return extensions;
    }

    @Nullable
    StartedJar origin() {
        return origin;
    }

    @Nullable
    Jar jar() {
        return origin == null ? null : origin.jar();
    }

    PluginMetrics metrics() {
        return metrics;
    }

    List<String> protocolNames() {
        return names.stream()
                .filter(name -> name.kind().type() == Protocol.class)
                .map(Kind.Name::text)
                .sorted()
                .toList();
    }

    void requireFreeNames(Collection<LoadedPlugin> others) throws Unusable {
        Set<Kind.Name> taken = new HashSet<>();
        others.forEach(other -> taken.addAll(other.names));
        for (Kind.Name name : names) {
            if (!taken.add(name)) {
                throw new Unusable(name + " is already installed");
            }
        }
    }

    boolean hasThePackageOf(String className) {
        return extensions.stream()
                .anyMatch(extension -> className.startsWith(extension.getClass().getPackageName() + "."));
    }

    boolean dependsOnAny(Collection<LoadedPlugin> others) {
        return origin != null && others.stream().anyMatch(origin.dependencies()::contains);
    }

    @Override
    public String toString() {
        return version == null ? id : id + " " + version;
    }
}
