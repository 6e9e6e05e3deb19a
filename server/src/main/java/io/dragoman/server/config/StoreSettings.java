package io.dragoman.server.config;

import io.dragoman.api.store.StoreProvider;
import io.dragoman.kernel.journal.JournalSettings;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The {@code [store]} table: where the journal is kept, and how it is written. */
public record StoreSettings(Home home, JournalSettings journal) {
    /** One kind for each way to keep a journal. */
    public sealed interface Home {}

    /**
     * The data folder.
     *
     * @param others the further journals' folders, by name
     * @param archive where finished segments go instead of being deleted
     */
    public record Folders(
            Map<String, Path> others, @Nullable Path archive) implements Home {}

    /** The heap. */
    public record Memory() implements Home {}

    /** A plugin's store. */
    public record Provided(StoreProvider provider, StoreProvider.Location location) implements Home {}
}
