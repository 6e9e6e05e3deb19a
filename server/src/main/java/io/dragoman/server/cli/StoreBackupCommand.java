package io.dragoman.server.cli;

import io.dragoman.kernel.KernelSettings;
import io.dragoman.kernel.journal.Backup;
import io.dragoman.kernel.journal.Volumes;
import io.dragoman.server.storage.Draft;
import io.dragoman.server.storage.Stores;
import java.io.IOException;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Parameters;

/** Copies a store, whether or not a broker is using it. */
@Command(
        name = "backup",
        description = {
            "Copies the store into a new data folder, while the broker runs or not.",
            "The copy has all that was confirmed when the command began, under the same key."
        })
final class StoreBackupCommand extends StoreTool {
    @Parameters(paramLabel = "DIR", description = "The folder to make.")
    private Path target = Path.of("");

    @Override
    int run(Stores stores, KernelSettings settings) throws IOException {
        try (Volumes source = stores.openToRead();
                Draft draft = Draft.ofFolder(target)) {
            try (Volumes copy = lock(Stores.within(draft.path(), source.names(), settings.journal()))) {
                Backup.make(source, settings.journal(), copy, Printer.progress("Copying"));
            }
            draft.publish();
        }
        Printer.remark("Backed up to " + target + ".");
        return ExitCode.OK;
    }
}
