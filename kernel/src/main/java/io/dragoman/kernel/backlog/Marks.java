package io.dragoman.kernel.backlog;

/**
 * Numbers that are stored with the few entries that need them. Zero is none.
 *
 * @param label the backlog's owner's own
 * @param notice the failure notice that accepting the entry cancels
 */
public record Marks(long label, long notice) {
    public static final Marks NONE = new Marks(0, 0);

    public Marks withLabel(long newLabel) {
        return newLabel == 0 && notice == 0 ? NONE : new Marks(newLabel, notice);
    }

    boolean isEmpty() {
        return (label | notice) == 0;
    }
}
