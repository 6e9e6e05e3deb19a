package io.dragoman.server;

/**
 * A broker could not start, for a mistake in its configuration or a port, folder or store that it cannot use. The
 * message is one line, fit to show to a user.
 */
public final class StartupException extends RuntimeException {
    private static final long serialVersionUID = 1;

    StartupException(Exception cause) {
        super(cause.getMessage(), cause);
    }
}
