package io.dragoman.interop.plugins;

import static org.awaitility.Awaitility.await;

import io.dragoman.interop.support.Broker;
import io.dragoman.interop.support.Checkout;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;

/** A broker's own folder of the bundled jars, changed as an operator would. Each change waits for the log to tell of it. */
record PluginFolder(Broker broker) {
    static final Duration PATIENCE = Duration.ofSeconds(60);

    /** Fills the folder of a broker that has not started. */
    static PluginFolder of(Broker broker, List<String> ids) throws IOException {
        PluginFolder folder = new PluginFolder(broker);
        for (String id : ids) {
            folder.copy(id);
        }
        broker.plugins(folder.path());
        return folder;
    }

    Path jar(String id) throws IOException {
        return path().resolve(Checkout.pluginJar(id).getFileName());
    }

    /** Overwrites these plugins' jars. */
    void replace(List<String> ids) throws IOException {
        List<Long> before = ids.stream().map(id -> count("Replaced", id)).toList();
        for (String id : ids) {
            copy(id);
        }
        ids.forEach(id -> awaitMore("Replaced", id, before.get(ids.indexOf(id))));
    }

    void remove(String id) throws IOException {
        long before = count("Removed", id);
        Files.delete(jar(id));
        awaitMore("Removed", id, before);
    }

    void add(String id) throws IOException {
        long before = count("Added", id);
        copy(id);
        awaitMore("Added", id, before);
    }

    private Path path() throws IOException {
        return Files.createDirectories(broker.folder().resolve("plugins"));
    }

    // In one step, or a slow machine would make two swaps of one.
    private void copy(String id) throws IOException {
        Path part = Files.copy(Checkout.pluginJar(id), path().resolve(".part"));
        Files.move(part, jar(id), StandardCopyOption.ATOMIC_MOVE);
    }

    private long count(String verb, String id) {
        return Pattern.compile(verb + " the plugin " + id + " ")
                .matcher(broker.log())
                .results()
                .count();
    }

    private void awaitMore(String verb, String id, long before) {
        await(verb + " " + id).atMost(PATIENCE).until(() -> count(verb, id) > before);
    }
}
