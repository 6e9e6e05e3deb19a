package io.dragoman.server.cli;

import picocli.AutoComplete;
import picocli.CommandLine.Command;

/** Picocli's completion script, under a shorter name and with help of our own. */
@Command(
        name = "completion",
        description = {"Prints a completion script for Bash and Zsh.", "Load it with: source <(dragoman completion)"})
final class CompletionCommand extends AutoComplete.GenerateCompletion {}
