package io.dragoman.api.transform;

/** A message is not what a {@link Transformer} can read. It has no stack trace, for senders may cause a flood of them. */
public final class UnfitMessageException extends Exception {
    private static final long serialVersionUID = 1;

    /** The cause, such as {@code the body is not JSON}, becomes part of the dead letter's reason. */
    public UnfitMessageException(String cause) {
        super(cause, null, false, false);
    }
}
