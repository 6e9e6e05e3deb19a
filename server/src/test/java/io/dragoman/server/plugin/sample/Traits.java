package io.dragoman.server.plugin.sample;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Properties;

/** What sets one jar of these classes apart from another. */
public final class Traits {
    public static final String FILE = "traits.properties";

    private static final Properties OWN = new Properties();

    static {
        try (InputStream text = Traits.class.getClassLoader().getResourceAsStream(FILE)) {
            OWN.load(text);
        } catch (IOException unreadable) {
            throw new UncheckedIOException(unreadable);
        }
    }

    private Traits() {}

    static String get(String key) {
        return OWN.getProperty(key, "");
    }

    /** Throws if the jar was made to fail at this place. */
    static void pass(String place) {
        if (get("fault").equals(place)) {
            throw new Error("a fault in " + place);
        }
    }
}
