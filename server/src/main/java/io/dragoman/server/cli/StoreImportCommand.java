package io.dragoman.server.cli;

import io.dragoman.kernel.Kernel;
import io.dragoman.kernel.KernelSettings;
import io.dragoman.kernel.journal.StoreException;
import io.dragoman.kernel.journal.Volumes;
import io.dragoman.kernel.upkeep.Restore;
import io.dragoman.server.storage.ExportFormat;
import io.dragoman.server.storage.ExportReader;
import io.dragoman.server.storage.Stores;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Parameters;

/** Fills an empty store from an export. */
@Command(
        name = "import",
        description = {
            "Fills an empty store from an export.",
            "One that is cut off or edited is refused, and no broker starts on a store whose import did not finish."
        })
final class StoreImportCommand extends StoreTool {
    @Parameters(paramLabel = "FILE", description = "The export, or - for stdin.")
    private Path file = Path.of("");

    @Override
    int run(Stores stores, KernelSettings settings) throws IOException {
        boolean stdin = file.toString().equals("-");
        if (!stdin && (!Files.isReadable(file) || Files.isDirectory(file))) {
            throw CommandFailure.mistake("there is no readable file at " + file);
        }
        try {
            long sizeBytes = !stdin && Files.isRegularFile(file) ? check() : 0;
            try (InputStream in = stdin ? System.in : Files.newInputStream(file);
                    Volumes volumes = lock(stores)) {
                ExportReader reader = new ExportReader(in, sizeBytes, Printer.progress("Importing"));
                Printer.remark("Imported. " + fill(volumes, settings, reader) + ".");
            }
            return ExitCode.OK;
        } catch (ExportReader.BadExport bad) {
            throw CommandFailure.mistake("cannot import " + (stdin ? "stdin" : file) + ": " + bad.getMessage());
        }
    }

    /** A file can be read twice, so a bad one is refused before the store is touched. Returns its size. */
    private long check() throws IOException {
        long sizeBytes = Files.size(file);
        try (InputStream in = Files.newInputStream(file)) {
            new ExportReader(in, sizeBytes, Printer.progress("Checking")).check();
        }
        return sizeBytes;
    }

    private static ExportFormat.Totals fill(Volumes volumes, KernelSettings settings, ExportReader reader)
            throws IOException {
        ExportFormat.Totals totals;
        try (Restore restore = Restore.into(volumes, settings.journal(), settings.policies())) {
            totals = reader.readInto(restore);
            restore.finish();
        }
        try {
            Kernel.survey(volumes, settings, 0, Printer.progress("Recovering"));
        } catch (StoreException unusable) {
            volumes.erase();
            throw CommandFailure.failed("no broker could start on what was imported, so the store is empty again: "
                    + unusable.getMessage());
        }
        return totals;
    }
}
