package io.dragoman.api.protocol;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A plugin's own {@code [plugin.ID]} table of the configuration. The host implements it.
 *
 * <p>A value of the wrong type throws an error that names the file, line and key; let it pass. A key that the plugin
 * never asks for is reported as unknown.
 */
public interface Settings {
    String text(String key, String fallback);

    /** Reads a list of texts, or one text as a list of one. It is empty if the key is not set. */
    List<String> texts(String key);

    boolean flag(String key, boolean fallback);

    long integer(String key, long fallback, long min, long max);

    /** Reads a value such as {@code "10s"}. */
    Duration duration(String key, Duration fallback);

    /** Reads a value such as {@code "64KB"}, as bytes. */
    long size(String key, long fallback);

    /** A file's name; null if the key is not set. A relative one starts at the configuration's folder. */
    default @Nullable Path file(String key) {
        String name = text(key, "");
        return name.isEmpty() ? null : Path.of(name);
    }

    /** The error to throw for a value that the plugin cannot use. */
    RuntimeException mistake(String key, String cause);
}
