package io.dragoman.openwire;

import org.apache.activemq.command.MessageId;
import org.apache.activemq.command.ProducerId;
import org.jspecify.annotations.Nullable;

/**
 * Reads a message id from its text: a producer's id, a colon and a sequence number. It reuses recent producers' ids,
 * because parsing one anew and looking that up in the wire's cache took a tenth of the time for each message. Confined to
 * one connection's thread.
 */
final class NumberedIds {
    private static final int SLOTS = 64;

    /** The end of a producer's id counts connections, sessions and producers. Its start is a host's name. */
    private static final int HASHED_CHARACTERS = 16;

    private final @Nullable ProducerId[] recent = new ProducerId[SLOTS];

    MessageId parse(String text) {
        int colon = text.lastIndexOf(':');
        int hash = 0;
        for (int i = Math.max(colon - HASHED_CHARACTERS, 0); i < colon; i++) {
            hash = 31 * hash + text.charAt(i);
        }
        int slot = Math.floorMod(hash, SLOTS);
        ProducerId producer = recent[slot];
        if (producer == null || producer.toString().length() != colon || !text.startsWith(producer.toString())) {
            producer = new ProducerId(text.substring(0, colon));
            recent[slot] = producer;
        }
        return new MessageId(producer, Long.parseLong(text, colon + 1, text.length(), 10));
    }
}
