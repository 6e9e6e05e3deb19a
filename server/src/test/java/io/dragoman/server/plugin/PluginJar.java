package io.dragoman.server.plugin;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.dragoman.server.plugin.sample.Chat;
import io.dragoman.server.plugin.sample.Flavour;
import io.dragoman.server.plugin.sample.Traits;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Stream;
import java.util.zip.Deflater;
import javax.tools.ToolProvider;

/** Packs a real plugin: the classes of the package {@code sample}, and any that it compiles, which no class path has. */
final class PluginJar {
    private final Manifest manifest = new Manifest();
    private final Properties traits = new Properties();
    private final Map<String, byte[]> entries = new LinkedHashMap<>();

    /** Version 1.0.0 of a plugin whose protocol is named as it is. */
    PluginJar(String id) throws IOException {
        attribute("Manifest-Version", "1.0").attribute("Plugin-Id", id).version("1.0.0");
        trait("id", id).trait("protocol", id).index(Chat.class.getName());
        entries.put(
                "META-INF/services/" + Flavour.class.getName(),
                Flavour.class.getName().getBytes(UTF_8));
        Path classes = placeOf(Chat.class);
        addAll(classes, classes.resolve(Chat.class.getPackageName().replace('.', '/')));
    }

    PluginJar attribute(String name, String value) {
        manifest.getMainAttributes().putValue(name, value);
        return this;
    }

    PluginJar version(String version) {
        return attribute("Plugin-Version", version).trait("version", version);
    }

    PluginJar trait(String key, String value) {
        traits.setProperty(key, value);
        return this;
    }

    /** It throws an {@link Error} at this place. */
    PluginJar failingIn(String place) {
        return trait("fault", place);
    }

    PluginJar index(String classNames) {
        entries.put(ClassPath.INDEX, classNames.getBytes(UTF_8));
        return this;
    }

    /** Adds the classes of some Java sources, each of one public class. They take precedence over the class path's. */
    PluginJar compiled(String... sources) throws IOException {
        Path work = Files.createTempDirectory("plugin");
        try {
            Path classes = work.resolve("classes");
            List<String> arguments = new ArrayList<>(List.of("-proc:none", "-d", classes.toString()));
            for (String source : sources) {
                String name = source.replaceFirst("(?s).*?public (?:class|interface) (\\w+).*", "$1");
                arguments.add(
                        Files.writeString(work.resolve(name + ".java"), source).toString());
            }
            assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, arguments.toArray(String[]::new)))
                    .isZero();
            addAll(classes, classes);
            return this;
        } finally {
            try (Stream<Path> files = Files.walk(work)) {
                files.sorted(Comparator.reverseOrder())
                        .forEach(file -> file.toFile().delete());
            }
        }
    }

    /** Adds all of the library, or module, that has this class. */
    PluginJar bundling(Class<?> member) throws IOException {
        Path place = placeOf(member);
        if (Files.isDirectory(place)) {
            addAll(place, place);
            return this;
        }
        try (JarFile library = new JarFile(place.toFile())) {
            for (JarEntry entry : library.stream().toList()) {
                if (entry.getName().endsWith(".class")) {
                    entries.put(entry.getName(), library.getInputStream(entry).readAllBytes());
                }
            }
        }
        return this;
    }

    PluginJar without(String className) {
        assertThat(entries.remove(fileOf(className))).isNotNull();
        return this;
    }

    /** Marks a class as compiled for this version of Java. */
    PluginJar forJava(int version, Class<?> type) {
        entries.get(fileOf(type.getName()))[7] = (byte) (44 + version);
        return this;
    }

    byte[] bytes() throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (JarOutputStream out = new JarOutputStream(bytes, manifest)) {
            out.setLevel(Deflater.NO_COMPRESSION);
            out.putNextEntry(new JarEntry(Traits.FILE));
            traits.store(out, null);
            for (Map.Entry<String, byte[]> entry : entries.entrySet()) {
                out.putNextEntry(new JarEntry(entry.getKey()));
                out.write(entry.getValue());
            }
        }
        return bytes.toByteArray();
    }

    /** In one step, so that a broker which watches the folder never sees a part. */
    Path writeTo(Path jar) throws IOException {
        return Files.move(Files.write(jar.resolveSibling(".part"), bytes()), jar, StandardCopyOption.ATOMIC_MOVE);
    }

    private void addAll(Path root, Path folder) throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path file :
                    files.filter(each -> each.toString().endsWith(".class")).toList()) {
                entries.put(root.relativize(file).toString().replace('\\', '/'), Files.readAllBytes(file));
            }
        }
    }

    private static String fileOf(String className) {
        return className.replace('.', '/') + ".class";
    }

    private static Path placeOf(Class<?> type) throws IOException {
        try {
            return Path.of(
                    type.getProtectionDomain().getCodeSource().getLocation().toURI());
        } catch (URISyntaxException odd) {
            throw new IOException(odd);
        }
    }
}
