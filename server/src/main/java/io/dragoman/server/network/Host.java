package io.dragoman.server.network;

import io.dragoman.server.config.Limits;

/** What all of a broker's connections share, on any thread. */
public record Host(Limits limits, Roster roster, InputBudget budget) {
    /** For a broker that has no connection yet. */
    public Host(Limits limits) {
        this(limits, new Roster(limits.connections()), new InputBudget(limits));
    }
}
