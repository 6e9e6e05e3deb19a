package io.dragoman.server.client;

import java.io.IOException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.util.Objects;
import javax.net.ssl.SSLException;

/** No conversation with a broker came about. The message names the address that was tried. */
public final class UnreachableException extends IOException {
    private static final long serialVersionUID = 1;

    UnreachableException(Endpoint endpoint, IOException cause, String advice) {
        super("cannot reach the broker at " + endpoint + ": " + describe(cause) + ". " + advice, cause);
    }

    static String describe(IOException problem) {
        if (problem instanceof UnknownHostException) {
            return "that host is unknown";
        }
        if (problem instanceof SocketTimeoutException) {
            return "it did not answer in time";
        }
        Throwable root = problem;
        while (root.getCause() != null) {
            root = root.getCause();
        }
        String reason = Objects.requireNonNullElse(root.getMessage(), root.toString());
        return problem instanceof SSLException ? "TLS failed: " + reason : reason;
    }
}
