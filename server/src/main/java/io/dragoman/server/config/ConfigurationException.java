package io.dragoman.server.config;

/** A mistake in a configuration file. The message is one line: {@code file:line: key: cause}. */
public final class ConfigurationException extends RuntimeException {
    private static final long serialVersionUID = 1;

    ConfigurationException(String place, String cause) {
        super(place + ": " + cause, null, false, false);
    }
}
