package io.dragoman.testkit;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.dragoman.api.message.Address;
import io.dragoman.server.PluginStatus;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The jar is really deleted from the plugins folder, and put back afterwards. */
interface UnloadingCases {
    /** Removal ends the plugin's connections and no others, loses nothing, and can be undone. */
    @Test
    default void removalLosesNothing(Trial trial) throws Exception {
        Address queue = trial.queue();
        Peer peer = trial.connect();
        peer.send(queue, List.of("sent"));
        trial.await("the message", () -> trial.count(queue, "depth") == 1);
        boolean holdsIt = trial.has(Feature.RECEIVING)
                && trial.has(Feature.ACKNOWLEDGEMENT)
                && trial.has(Feature.LATE_ACKNOWLEDGEMENT);
        if (holdsIt) {
            peer.subscribe(queue);
            assertEquals("sent", peer.next().text());
        }

        trial.rig.broker.remove(trial.rig.jar);
        try {
            assertEquals(List.of(), trial.rig.broker.dragoman().protocols(), "the protocols that are left");
            if (!trial.rig.overUdp()) {
                trial.await("the end of the plugin's connection", peer.stream()::hasBrokerHungUp);
            }
            trial.awaitNoConsumer(queue);
            assertEquals(1, trial.count(queue, "depth"), "messages that are left, of one that nobody acknowledged");
            assertEquals(List.of("sent"), trial.takeTexts(trial.inbox(queue), 1));
        } finally {
            trial.rig.broker.install(trial.rig.jar);
        }

        trial.exchange(trial.connect());
    }

    /** After removal its classes are collected, which no thread, timer, thread-local or registry may prevent. */
    @Test
    default void removalLeavesNothingBehind(Trial trial) throws Exception {
        trial.exchange(trial.connect());
        PluginStatus plugin = trial.rig.broker.dragoman().plugins().get(0);
        assertTrue(plugin.classLoader().isPresent(), "its classes are loaded");

        trial.rig.broker.remove(trial.rig.jar);
        try {
            trial.await(
                    "the plugin's classes to be collected: look for a thread, timer or registry that holds one, and"
                            + " run with --add-opens=java.base/java.lang=ALL-UNNAMED if a library has ThreadLocals",
                    () -> {
                        System.gc();
                        return plugin.classLoader().isEmpty();
                    });
        } finally {
            trial.rig.broker.install(trial.rig.jar);
        }
    }
}
