package io.dragoman.server.cli;

import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options of the commands that ask a running broker's admin port. */
final class AdminOptions {
    @Option(
            names = "--admin",
            paramLabel = "HOST:PORT",
            order = 900,
            defaultValue = "${env:DRAGOMAN_ADMIN:-127.0.0.1:8161}",
            description = "The admin port. Default: DRAGOMAN_ADMIN, or 127.0.0.1:8161.")
    private String address = "";

    @Mixin
    private LoginOptions login = new LoginOptions();

    AdminClient connect() {
        return new AdminClient(login.endpoint(address));
    }
}
