package io.dragoman.server.config;

import java.util.Map;

/**
 * Where settings come from.
 *
 * @param file its name, as the user gave it
 * @param environment the values of {@code ${NAME}}
 */
record Source(String file, Map<String, String> environment) {
    ConfigurationException mistake(int line, String key, String cause) {
        return new ConfigurationException(place(line, key), cause);
    }

    /** Line 0 stands for a key that is written nowhere. */
    String place(int line, String key) {
        return file + (line == 0 ? "" : ":" + line) + ": " + key;
    }
}
