package io.dragoman.server;

/** A broker could not start, for a reason outside the program. The message is one line, fit to show to a user. */
public final class StartupException extends RuntimeException {
    private static final long serialVersionUID = 1;

    StartupException(Exception cause) {
        super(cause.getMessage(), cause);
    }
}
