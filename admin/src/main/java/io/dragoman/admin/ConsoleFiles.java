package io.dragoman.admin;

import io.netty.handler.codec.http.HttpResponseStatus;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The console's page at {@code /} and its files under {@code /console/}, each read from the class path when it is first
 * asked for. Any thread may call it.
 */
final class ConsoleFiles {
    /** Nothing from elsewhere, nothing inline, and no string may be given to a part of the DOM that parses markup. */
    private static final String POLICY = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
            + "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
            + "require-trusted-types-for 'script'; trusted-types 'none'";

    /** Its one dot keeps a path inside the console's folder. */
    private static final Pattern FILE = Pattern.compile("console/(?:[a-z]+/)?[a-z0-9-]+\\.(js|css|svg)");

    private static final Map<String, String> TYPES = Map.of(
            "js", "text/javascript; charset=utf-8",
            "css", "text/css; charset=utf-8",
            "svg", "image/svg+xml");

    private static final Map<String, WebJarFile> LIBRARIES = Map.of(
            "console/lib/uplot.js", new WebJarFile("uplot", "dist/uPlot.esm.js"),
            "console/lib/uplot.css", new WebJarFile("uplot", "dist/uPlot.min.css"),
            "console/lib/d3.js", new WebJarFile("d3", "dist/d3.min.js"));

    /** Holds only files that exist. */
    private static final Map<String, byte[]> CONTENTS = new ConcurrentHashMap<>();

    private ConsoleFiles() {}

    /** Null if the console has nothing at this path. */
    static @Nullable Answer at(List<String> path) {
        String name = String.join("/", path);
        if (name.isEmpty()) {
            return answer("console/index.html", "text/html; charset=utf-8");
        }
        Matcher file = FILE.matcher(name);
        return file.matches() ? answer(name, TYPES.getOrDefault(file.group(1), "")) : null;
    }

    private static @Nullable Answer answer(String name, String contentType) {
        byte[] content = CONTENTS.computeIfAbsent(name, ConsoleFiles::read);
        if (content == null) {
            return null;
        }
        return new Answer(HttpResponseStatus.OK, contentType, ByteBuffer.wrap(content))
                .withHeader("content-security-policy", POLICY)
                .withHeader("referrer-policy", "same-origin");
    }

    private static byte @Nullable [] read(String name) {
        WebJarFile library = LIBRARIES.get(name);
        try (InputStream content = ConsoleFiles.class.getResourceAsStream(library == null ? name : library.locate())) {
            return content == null ? null : content.readAllBytes();
        } catch (IOException unreadable) {
            throw new UncheckedIOException(unreadable);
        }
    }

    private record WebJarFile(String artifact, String file) {
        /** The path holds the WebJar's version, which only the pom should have to name. */
        String locate() throws IOException {
            String description = "/META-INF/maven/org.webjars.npm/" + artifact + "/pom.properties";
            try (InputStream content = ConsoleFiles.class.getResourceAsStream(description)) {
                if (content == null) {
                    throw new IOException("The WebJar " + artifact + " is not on the class path");
                }
                Properties webJar = new Properties();
                webJar.load(content);
                return "/META-INF/resources/webjars/" + artifact + "/" + webJar.getProperty("version") + "/" + file;
            }
        }
    }
}
