package io.dragoman.api.settings;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A plugin's own {@code [plugin.ID]} table of the configuration. The host implements it. Use it only during the call that
 * hands it over.
 *
 * <p>The fallback stands for a key that is not set. A value of the wrong type throws an error that names the file, line
 * and key; let it pass. A key that the plugin never asks for is reported as unknown.
 */
public interface Settings {
    /** Reads text, with each {@code ${NAME}} filled in from the environment. */
    String text(String key, String fallback);

    /** Reads a list of texts, or one text as a list of one. It is empty if the key is not set. */
    List<String> texts(String key);

    /** Reads one of these words, written in any case. The error for another names the nearest. */
    String choice(String key, String fallback, List<String> words);

    /** Reads text through a parser, such as {@code Address::parse}. Its {@link IllegalArgumentException} is the cause. */
    <T> T parsed(String key, T fallback, Function<String, T> parser);

    /** Reads {@code true} or {@code false}. */
    boolean flag(String key, boolean fallback);

    /** Reads a whole number from {@code min} to {@code max}. */
    long integer(String key, long fallback, long min, long max);

    /** Reads a value such as {@code "10s"}. */
    Duration duration(String key, Duration fallback);

    /** Reads a value such as {@code "64KB"}, as bytes. */
    long size(String key, long fallback);

    /** A file's name; null if the key is not set. A relative one starts at the configuration's folder. */
    @Nullable
    Path file(String key);

    /** The table under this key, which is an empty one if the key is not set. */
    Settings table(String key);

    /** The tables of a list, each written {@code [[plugin.ID.key]]}. */
    List<Settings> tables(String key);

    /** The keys that are set, for a table in which the user chooses them. */
    List<String> keys();

    /** The error to throw for a value that the plugin cannot use. */
    RuntimeException mistake(String key, String cause);
}
