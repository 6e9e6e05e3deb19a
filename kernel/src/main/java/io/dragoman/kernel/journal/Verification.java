package io.dragoman.kernel.journal;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Checks every byte that a journal has synced. No broker may be using it, and it is not changed. */
public final class Verification {
    private Verification() {}

    /**
     * Borrows the volumes, and returns warnings of what costs nothing that is known to have been confirmed: a torn tail,
     * and checkpoints that a start would do without. Progress counts segments.
     */
    public static List<String> run(
            Volumes volumes, JournalSettings settings, Consumer<Damage> onDamage, Progress progress)
            throws IOException {
        Segments segments = new Segments(volumes, settings.key());
        Recovery recovery = new Recovery(segments, onDamage, progress);
        recovery.verify();
        List<String> warnings = new ArrayList<>();
        recovery.tornTails().forEach(tail -> warnings.add(tail.describe(segments)));
        for (int number : Segments.numbers(volumes.main(), CheckpointFile.SUFFIX)) {
            SegmentHeader segment = segments.header(number);
            Damage damage = segment == null ? null : new CheckpointFile(segments, segment).check();
            if (damage != null) {
                warnings.add(damage + ". A start does without that checkpoint");
            }
        }
        return warnings;
    }
}
