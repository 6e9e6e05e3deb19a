package io.dragoman.kernel.journal;

/**
 * How a message is stored.
 *
 * @param volume the name of one of the {@link Volumes}. A name that they lack means the main one
 */
public record Placement(String volume, boolean compressed) {
    public static final Placement PLAIN = new Placement(Volumes.MAIN, false);
}
