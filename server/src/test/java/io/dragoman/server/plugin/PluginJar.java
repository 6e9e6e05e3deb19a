package io.dragoman.server.plugin;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Stream;
import javax.tools.ToolProvider;

/** Compiles and packs a real plugin, whose classes are on no class path. */
final class PluginJar {
    private final Manifest manifest = new Manifest();
    private final Map<String, String> sources = new LinkedHashMap<>();
    private String index = "sample.Sample";

    /** A plugin whose protocol is named as it is. */
    PluginJar(String id) {
        attribute("Manifest-Version", "1.0").attribute("Plugin-Id", id).attribute("Plugin-Version", "1.0.0");
        protocolNamed('"' + id + '"');
    }

    PluginJar attribute(String name, String value) {
        manifest.getMainAttributes().putValue(name, value);
        return this;
    }

    /** The protocol's constructor evaluates this Java expression. */
    PluginJar protocolNamed(String expression) {
        return source("Sample", """
                package sample;
                import io.dragoman.api.protocol.*;
                public class Sample implements Protocol {
                    private final String name = %s;
                    public String name() { return name; }
                    public Recognition recognize(io.netty.buffer.ByteBuf bytes) { return Recognition.NOT_MINE; }
                    public void serve(Connection connection) {}
                }
                """.formatted(expression));
    }

    PluginJar source(String className, String text) {
        sources.put(className, text);
        return this;
    }

    PluginJar index(String classNames) {
        index = classNames;
        return this;
    }

    Path writeTo(Path jar) throws IOException {
        Path work = Files.createTempDirectory(jar.getParent(), "build");
        Path classes = work.resolve("classes");
        List<String> arguments = new ArrayList<>(List.of("-proc:none", "-d", classes.toString()));
        for (Map.Entry<String, String> source : sources.entrySet()) {
            arguments.add(Files.writeString(work.resolve(source.getKey() + ".java"), source.getValue())
                    .toString());
        }
        assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, arguments.toArray(String[]::new)))
                .isZero();
        try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar), manifest);
                Stream<Path> files = Files.walk(classes)) {
            out.putNextEntry(new JarEntry("META-INF/extensions.idx"));
            out.write(index.getBytes(UTF_8));
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                out.putNextEntry(
                        new JarEntry(classes.relativize(file).toString().replace('\\', '/')));
                Files.copy(file, out);
            }
        }
        return jar;
    }
}
