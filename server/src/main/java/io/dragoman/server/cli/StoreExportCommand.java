package io.dragoman.server.cli;

import io.dragoman.kernel.KernelSettings;
import io.dragoman.kernel.journal.Volumes;
import io.dragoman.kernel.upkeep.Dump;
import io.dragoman.server.storage.Draft;
import io.dragoman.server.storage.ExportFormat;
import io.dragoman.server.storage.ExportWriter;
import io.dragoman.server.storage.Stores;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Parameters;

/** Writes out a store's contents. */
@Command(
        name = "export",
        description = {
            "Writes all that the store holds as JSON lines, for import into a store of any type, key or layout.",
            "The export is not encrypted."
        })
final class StoreExportCommand extends StoreTool {
    @Parameters(paramLabel = "FILE", description = "The file to make, or - for stdout.")
    private Path file = Path.of("");

    @Override
    int run(Stores stores, KernelSettings settings) throws IOException {
        ExportFormat.Totals totals;
        try (Volumes volumes = lockExisting(stores)) {
            totals = file.toString().equals("-")
                    ? export(volumes, settings, new FileOutputStream(FileDescriptor.out))
                    : exportToFile(volumes, settings);
        }
        Printer.remark("Exported. " + totals + ".");
        return ExitCode.OK;
    }

    private ExportFormat.Totals exportToFile(Volumes volumes, KernelSettings settings) throws IOException {
        try (Draft draft = Draft.ofFile(file)) {
            ExportFormat.Totals totals;
            try (FileOutputStream out = new FileOutputStream(draft.path().toFile())) {
                totals = export(volumes, settings, out);
                out.getFD().sync();
            }
            draft.publish();
            return totals;
        }
    }

    private static ExportFormat.Totals export(Volumes volumes, KernelSettings settings, OutputStream out)
            throws IOException {
        ExportWriter writer = new ExportWriter(out);
        Dump.read(volumes, settings.journal(), writer, Printer.progress("Exporting"));
        return writer.finish();
    }
}
