package io.dragoman.server.plugin;

import java.nio.file.Path;
import org.pf4j.DefaultPluginManager;
import org.pf4j.JarPluginLoader;
import org.pf4j.ManifestPluginDescriptorFinder;
import org.pf4j.PluginDescriptor;
import org.pf4j.PluginDescriptorFinder;
import org.pf4j.PluginLoader;

/** PF4J, set up for single jars that describe themselves in their manifest. It is not thread-safe. */
final class JarManager extends DefaultPluginManager {
    JarManager(Path folder, String systemVersion) {
        super(folder);
        setSystemVersion(systemVersion);
    }

    PluginDescriptor describe(Path jar) {
        return getPluginDescriptorFinder().find(jar);
    }

    @Override
    protected PluginDescriptorFinder createPluginDescriptorFinder() {
        return new ManifestPluginDescriptorFinder();
    }

    @Override
    protected PluginLoader createPluginLoader() {
        return new JarPluginLoader(this) {
            @Override
            public ClassLoader loadPlugin(Path jar, PluginDescriptor descriptor) {
                var loader = new HostFirstClassLoader(pluginManager, descriptor, JarManager.class.getClassLoader());
                loader.addFile(jar.toFile());
                return loader;
            }
        };
    }
}
