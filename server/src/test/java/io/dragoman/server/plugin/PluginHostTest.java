package io.dragoman.server.plugin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.dragoman.server.CapturedLog;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class PluginHostTest {
    @RegisterExtension
    final CapturedLog log = new CapturedLog();

    @TempDir
    Path folder;

    @Test
    void eachJarAddsItsProtocolAndOtherFilesAreIgnored() throws IOException {
        new PluginJar("zeta").attribute("Plugin-Requires", ">=0.1.0").writeTo(folder.resolve("a.jar"));
        new PluginJar("alpha").writeTo(folder.resolve("b.jar"));
        Files.writeString(folder.resolve("README.md"), "text");
        Files.writeString(folder.resolve("._a.jar"), "a resource fork");
        try (PluginHost host = open()) {
            assertThat(host.extensions().protocolNames()).containsExactly("alpha", "zeta");
        }
        assertThat(log.lines()).isEmpty();
    }

    @Test
    void aLoadedPluginDoesNotNeedItsJar() throws Exception {
        Path jar = new PluginJar("a")
                .source("Late", "package sample; public class Late {}")
                .writeTo(folder.resolve("a.jar"));
        try (PluginHost host = open()) {
            Files.write(jar, new byte[10]);
            assertThat(loaderOf(host).loadClass("sample.Late")).isNotNull();
        }
    }

    @Test
    void sharedTypesComeFromTheHostAndAllElseFromThePlugin() throws Exception {
        new PluginJar("fat")
                .source("Session", "package io.dragoman.api.session; public class Session {}")
                .source("Marker", "package org.slf4j; public class Marker {}")
                .source("Unpooled", "package io.netty.buffer; public class Unpooled {}")
                .source("Delimiters", "package io.netty.handler.codec; public class Delimiters {}")
                .source("HttpMethod", "package io.netty.handler.codec.http; public class HttpMethod {}")
                .source("Extra", "package io.netty.resolver.dns; public class Extra {}")
                .source("Toml", "package org.tomlj; public class Toml {}")
                .writeTo(folder.resolve("fat.jar"));
        try (PluginHost host = open()) {
            ClassLoader plugin = loaderOf(host);
            for (String shared : new String[] {
                "io.dragoman.api.session.Session",
                "org.slf4j.Marker",
                "io.netty.buffer.Unpooled",
                "io.netty.handler.codec.Delimiters"
            }) {
                assertThat(plugin.loadClass(shared)).isSameAs(Class.forName(shared));
            }
            for (String own : new String[] {
                "io.netty.handler.codec.http.HttpMethod", "io.netty.resolver.dns.Extra", "org.tomlj.Toml"
            }) {
                assertThat(plugin.loadClass(own).getClassLoader()).isSameAs(plugin);
            }
        }
    }

    static Stream<Arguments> faultyJars() {
        return Stream.of(
                arguments(
                        new PluginJar("new").attribute("Plugin-Requires", ">=9.0.0"),
                        "it requires Dragoman >=9.0.0, and this is 0.1.0"),
                arguments(new PluginJar("odd").attribute("Plugin-Requires", "whenever"), "whenever"),
                arguments(new PluginJar("needy").attribute("Plugin-Dependencies", "absent"), "absent"),
                arguments(new PluginJar("good"), "another jar already has the id good"),
                arguments(new PluginJar(""), "its manifest lacks Plugin-Id or Plugin-Version"),
                arguments(new PluginJar("twin").protocolNamed("\"good\""), "the protocol good is already installed"),
                arguments(new PluginJar("empty").index(""), "it lists no extension"),
                arguments(new PluginJar("half").index("sample.Sample\nsample.Absent"), "sample.Absent"),
                arguments(new PluginJar("wrong").index("java.lang.String"), "java.lang.String does not implement"),
                arguments(
                        new PluginJar("throwing").protocolNamed("\"\".substring(1)"),
                        "it threw java.lang.StringIndexOutOfBoundsException"));
    }

    @ParameterizedTest(name = "{1}")
    @MethodSource("faultyJars")
    void aFaultyJarIsLoggedAndHarmsNoOther(PluginJar faulty, String reason) throws IOException {
        new PluginJar("good").writeTo(folder.resolve("a.jar"));
        Path jar = faulty.writeTo(folder.resolve("b.jar"));
        new PluginJar("later").writeTo(folder.resolve("c.jar"));
        try (PluginHost host = open()) {
            assertThat(host.extensions().protocolNames()).containsExactly("good", "later");
        }
        assertThat(log.lines())
                .singleElement()
                .asString()
                .startsWith("Skipped the plugin " + jar + ": ")
                .contains(reason)
                .doesNotContain("[trace");
    }

    @Test
    void aHalfCopiedJarIsLogged() throws IOException {
        Path jar = new PluginJar("a").writeTo(folder.resolve("a.jar"));
        byte[] whole = Files.readAllBytes(jar);
        Files.write(jar, Arrays.copyOf(whole, whole.length / 2));
        try (PluginHost host = open()) {
            assertThat(host.extensions().protocols()).isEmpty();
        }
        assertThat(log.lines()).singleElement().asString().contains("it is not a complete jar");
    }

    @Test
    void aMissingFolderIsNamed() {
        assertThatThrownBy(() -> PluginHost.open(folder.resolve("absent"), "0.1.0"))
                .hasMessage("there is no plugins folder at " + folder.resolve("absent"));
    }

    @Test
    void abandonedCopiesAreDeletedAndLiveOnesKept() throws IOException {
        Path abandoned = Files.createDirectory(folder.resolve("dragoman-plugins-1"));
        Files.createFile(abandoned.resolve("lock"));
        Files.createFile(abandoned.resolve("a.jar"));
        Path elsewhere = Files.createDirectory(folder.resolve("elsewhere"));
        Files.createFile(elsewhere.resolve("lock"));
        Path link = Files.createSymbolicLink(folder.resolve("dragoman-plugins-2"), elsewhere);

        try (PrivateCopies first = PrivateCopies.createIn(folder);
                PrivateCopies second = PrivateCopies.createIn(folder)) {
            assertThat(folder.toFile().listFiles())
                    .extracting(File::toPath)
                    .containsExactlyInAnyOrder(first.folder(), second.folder(), elsewhere, link);
        }
        assertThat(folder.toFile().list()).containsExactlyInAnyOrder("elsewhere", "dragoman-plugins-2");
        assertThat(elsewhere.resolve("lock")).exists();
    }

    private PluginHost open() throws IOException {
        return PluginHost.open(folder, "0.1.0");
    }

    private static ClassLoader loaderOf(PluginHost host) {
        return host.extensions().protocols().get(0).getClass().getClassLoader();
    }
}
