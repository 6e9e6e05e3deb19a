package io.dragoman.server;

/** A broker refused to reload its configuration, and goes on as it was. The message is one line, fit to show to a user. */
public final class ReloadException extends Exception {
    private static final long serialVersionUID = 1;

    ReloadException(Exception cause) {
        super(cause.getMessage(), cause);
    }
}
