package io.dragoman.server.cli;

import picocli.CommandLine.Command;

/** Groups the commands that work on a store. */
@Command(
        name = "store",
        description = {
            "Checks, copies and rescues the stored messages.",
            "All but backup need the broker and its standby to be stopped."
        },
        synopsisSubcommandLabel = "COMMAND",
        subcommands = {
            StoreVerifyCommand.class,
            StoreStatsCommand.class,
            StoreBackupCommand.class,
            StoreExportCommand.class,
            StoreImportCommand.class,
            StoreSalvageCommand.class
        })
final class StoreCommand {}
