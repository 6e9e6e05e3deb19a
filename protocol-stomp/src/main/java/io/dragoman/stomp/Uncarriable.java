package io.dragoman.stomp;

/** A message holds something that no STOMP frame can. Nothing of it has been written. */
final class Uncarriable extends RuntimeException {
    private static final long serialVersionUID = 1;

    Uncarriable(String reason) {
        super(reason, null, false, false);
    }
}
