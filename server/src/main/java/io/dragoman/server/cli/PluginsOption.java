package io.dragoman.server.cli;

import java.nio.file.Path;
import picocli.CommandLine.Option;

/** The option that says where plugins are, for each command that loads them. */
final class PluginsOption {
    @Option(
            names = "--plugins",
            paramLabel = "DIR",
            description = "The folder of plugin jars. Default: the installation's plugins folder.")
    private Path folder = Path.of(System.getProperty("dragoman.home", ""), "plugins");

    PluginsOption() {}

    PluginsOption(Path folder) {
        this.folder = folder;
    }

    Path folder() {
        return folder;
    }
}
