package io.dragoman.kernel.session;

import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Notices when connections keep taking one client id from each other, and slows them down. */
final class Contest {
    private static final Logger LOG = LoggerFactory.getLogger(Contest.class);
    private static final int PROMPT_TAKEOVERS = 5;
    private static final long QUIET_MILLIS = 10_000;
    private static final long DELAY_STEP_MILLIS = 100;
    private static final long MAX_DELAY_MILLIS = 1000;

    private long takeovers;
    private long lastAt;

    /** Counts a takeover, and returns how long the challenger must wait. The holder is served meanwhile. */
    long challenge(long now, String clientId, String holder, String challenger) {
        takeovers = now - lastAt > QUIET_MILLIS ? 1 : takeovers + 1;
        lastAt = now;
        if (takeovers == PROMPT_TAKEOVERS + 1) {
            LOG.warn(
                    "{} and {} keep taking the client id \"{}\" from each other, so they are slowed down."
                            + " Give each client an id of its own",
                    holder,
                    challenger,
                    clientId);
        }
        return Math.min(Math.max(0, takeovers - PROMPT_TAKEOVERS) * DELAY_STEP_MILLIS, MAX_DELAY_MILLIS);
    }
}
