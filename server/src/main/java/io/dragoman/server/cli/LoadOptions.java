package io.dragoman.server.cli;

import io.dragoman.server.client.Endpoint;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options that {@code send} and {@code receive} share. */
final class LoadOptions {
    /** Each has up to two threads. */
    private static final int MAX_CLIENTS = 2000;

    @Option(
            names = "--rate",
            paramLabel = "N",
            order = 20,
            description = "Messages a second, for all clients together. Default: as many as possible.")
    private double perSecond;

    @Option(names = "--clients", paramLabel = "N", order = 21, description = "How many connections. Default: 1.")
    private int clients = 1;

    @Option(
            names = "--broker",
            paramLabel = "HOST:PORT",
            order = 900,
            defaultValue = "${env:DRAGOMAN_BROKER:-127.0.0.1:61613}",
            description = "A listener that serves stomp. Default: DRAGOMAN_BROKER, or 127.0.0.1:61613.")
    private String broker = "";

    @Mixin
    private LoginOptions login = new LoginOptions();

    /** Zero for no limit. */
    double perSecond() {
        if (perSecond != 0 && !(perSecond >= 0.001)) {
            throw CommandFailure.mistake("--rate must be at least 0.001, not " + perSecond);
        }
        return perSecond;
    }

    int clients() {
        return (int) Arguments.within("--clients", clients, 1, MAX_CLIENTS);
    }

    Endpoint endpoint() {
        return login.endpoint(broker);
    }
}
