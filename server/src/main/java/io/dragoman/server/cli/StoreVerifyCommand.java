package io.dragoman.server.cli;

import io.dragoman.kernel.Kernel;
import io.dragoman.kernel.KernelSettings;
import io.dragoman.kernel.journal.Damage;
import io.dragoman.kernel.journal.Verification;
import io.dragoman.kernel.journal.Volumes;
import io.dragoman.server.storage.Stores;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;

/** Checks every synced byte, and then that a broker could start on them. */
@Command(
        name = "verify",
        description = {
            "Checks every stored byte, and changes nothing.",
            "Damage is listed with its file and offset, and the exit code is then 1."
        })
final class StoreVerifyCommand extends StoreTool {
    private static final int MAX_LISTED = 10_000;

    @Mixin
    private Printer printer = new Printer();

    private final List<Map<String, Object>> listed = new ArrayList<>();
    private long damagedPlaces;

    @Override
    int run(Stores stores, KernelSettings settings) throws IOException {
        List<String> warnings;
        try (Volumes volumes = lockExisting(stores)) {
            warnings = Verification.run(volumes, settings.journal(), this::note, Printer.progress("Verifying"));
            if (damagedPlaces == 0) {
                Kernel.survey(volumes, settings, 0, Printer.progress("Recovering"));
            }
        }
        if (printer.wantsJson()) {
            Map<String, Object> answer = new LinkedHashMap<>();
            answer.put("damaged_places", damagedPlaces);
            answer.put("damage", listed);
            answer.put("warnings", warnings);
            printer.json(answer);
        } else {
            warnings.forEach(warning -> printer.line("Warning: " + warning));
            printer.line(
                    damagedPlaces == 0
                            ? "No damage was found."
                            : "Damaged places: " + damagedPlaces
                                    + ". Restore a backup, or rescue the rest with dragoman store salvage.");
        }
        return damagedPlaces == 0 ? ExitCode.OK : ExitCode.SOFTWARE;
    }

    private void note(Damage damage) {
        damagedPlaces++;
        if (!printer.wantsJson()) {
            printer.line(damage.toString());
        } else if (listed.size() < MAX_LISTED) {
            Map<String, Object> row = new LinkedHashMap<>();
            row.put("file", damage.file());
            if (damage.offset() != Damage.WHOLE_FILE) {
                row.put("offset", damage.offset());
            }
            row.put("finding", damage.finding());
            listed.add(row);
        }
    }
}
