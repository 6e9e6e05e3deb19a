package io.dragoman.kernel.journal;

import java.util.function.Consumer;

/**
 * Something wrong with what had been synced.
 *
 * @param offset where in the file the damaged batch or message starts, or {@link #WHOLE_FILE}
 */
public record Damage(String file, long offset, String finding) {
    public static final long WHOLE_FILE = -1;

    /** For those who stop at the first. */
    public static final Consumer<Damage> REFUSE = damage -> {
        throw damage.refusal();
    };

    static Damage missing(String file) {
        return new Damage(file, WHOLE_FILE, "is missing");
    }

    StoreException refusal() {
        return new StoreException(this + ". Restore a backup, or rescue the rest with dragoman store salvage");
    }

    @Override
    public String toString() {
        return file + (offset == WHOLE_FILE ? " " : " is damaged at offset " + offset + ": ") + finding;
    }
}
