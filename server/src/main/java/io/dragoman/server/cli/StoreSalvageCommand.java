package io.dragoman.server.cli;

import io.dragoman.kernel.Kernel;
import io.dragoman.kernel.KernelSettings;
import io.dragoman.kernel.journal.Damage;
import io.dragoman.kernel.journal.Volumes;
import io.dragoman.kernel.upkeep.Restore;
import io.dragoman.kernel.upkeep.Salvage;
import io.dragoman.server.storage.Draft;
import io.dragoman.server.storage.Stores;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** Copies what is intact of a damaged store. */
@Command(
        name = "salvage",
        description = {
            "Copies what is intact of a damaged store into a new data folder, and leaves the store as it is.",
            "A damaged record may lose the messages that it added, and bring back those that it removed."
        })
final class StoreSalvageCommand extends StoreTool {
    @Parameters(paramLabel = "DIR", description = "The folder to make.")
    private Path target = Path.of("");

    @Mixin
    private Printer printer = new Printer();

    private long damagedPlaces;

    @Override
    int run(Stores stores, KernelSettings settings) throws IOException {
        Salvage.Outcome outcome;
        try (Volumes damaged = lockExisting(stores);
                Draft draft = Draft.ofFolder(target)) {
            try (Volumes fresh = lock(Stores.within(draft.path(), damaged.names(), settings.journal()))) {
                outcome = salvage(damaged, fresh, settings);
                Kernel.survey(fresh, settings, 0, Printer.progress("Recovering"));
            }
            draft.publish();
        }
        Map<String, Object> fields = new LinkedHashMap<>();
        fields.put("folder", target.toString());
        fields.put("damaged_places", damagedPlaces);
        fields.put("items", outcome.items());
        fields.put("messages", outcome.entries());
        fields.put("messages_known_lost", outcome.lostEntries());
        fields.put("new_queues", outcome.newQueues());
        printer.fields(fields);
        return ExitCode.OK;
    }

    private Salvage.Outcome salvage(Volumes damaged, Volumes fresh, KernelSettings settings) throws IOException {
        try (Restore restore = Restore.into(fresh, settings.journal(), settings.policies())) {
            Salvage.Outcome outcome =
                    Salvage.read(damaged, settings.journal(), restore, this::note, Printer.progress("Salvaging"));
            restore.finish();
            return outcome;
        }
    }

    private void note(Damage damage) {
        damagedPlaces++;
        Printer.remark(damage.toString());
    }
}
