package io.dragoman.admin;

import org.jspecify.annotations.Nullable;

/**
 * One bridge, as this broker or node runs it. The counts are from its start, or from the reload that last changed it.
 *
 * @param error what last went wrong, until it next connects
 * @param sent messages that the far side has accepted
 * @param received messages of the far side's that this one has accepted
 * @param refused messages that either side has refused
 * @param inFlight messages that have been sent, and not answered
 */
public record BridgeStatus(
        String name,
        String protocol,
        String address,
        boolean tls,
        State state,
        long sinceMillis,
        @Nullable String error,
        long sent,
        long received,
        long refused,
        long inFlight,
        long connections) {

    /** Where it stands. */
    public enum State {
        CONNECTING,
        CONNECTED,
        /** Between two attempts. */
        WAITING,
        /** Another node of the cluster runs it. */
        STANDBY
    }
}
