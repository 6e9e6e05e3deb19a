package io.dragoman.api.session;

/**
 * A consumer's verdict on a delivery.
 *
 * @param elsewhere for a message that returns: this consumer is not to get it again
 * @param reason for a message that is given up: why
 * @param attempts for a failure: how many attempts it stands for
 */
public record Settlement(Outcome outcome, boolean elsewhere, String reason, int attempts) {
    public static final Settlement ACCEPT = new Settlement(Outcome.ACCEPT, false, "");
    public static final Settlement RELEASE = new Settlement(Outcome.RELEASE, false, "");
    public static final Settlement FAIL = new Settlement(Outcome.FAIL, false, "");
    public static final Settlement EXPIRE = new Settlement(Outcome.EXPIRE, false, "");

    /** What becomes of the message. */
    public enum Outcome {
        /** It is done with. */
        ACCEPT,
        /** It returns to its place, and this was no attempt. */
        RELEASE,
        /** It returns to its place after a failed attempt. After too many it is dead-lettered. */
        FAIL,
        /** It is dead-lettered at once. */
        REJECT,
        /** It cannot be given to this client: a queue dead-letters it, and a topic counts it as discarded. */
        UNDELIVERABLE,
        /** The client found it expired. */
        EXPIRE
    }

    /** A verdict that, if it is a failure, is one attempt. */
    public Settlement(Outcome outcome, boolean elsewhere, String reason) {
        this(outcome, elsewhere, reason, 1);
    }

    /** A failure after this many attempts, which the client made by itself. */
    public static Settlement failed(int attempts) {
        return new Settlement(Outcome.FAIL, false, "", Math.max(1, attempts));
    }

    /** The client refuses the message for good. */
    public static Settlement reject(String reason) {
        return new Settlement(Outcome.REJECT, false, reason);
    }

    /** The client's protocol or limits cannot carry the message. */
    public static Settlement undeliverable(String reason) {
        return new Settlement(Outcome.UNDELIVERABLE, false, reason);
    }

    /** This settlement, keeping the message from coming back to the same consumer. */
    public Settlement andNotHere() {
        return new Settlement(outcome, true, reason, attempts);
    }
}
