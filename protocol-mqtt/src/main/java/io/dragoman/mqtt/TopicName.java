package io.dragoman.mqtt;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.Bytes;
import io.dragoman.api.protocol.Uncarriable;

/**
 * The spelling of addresses as topic names. Dots and slashes change places, which is its own inverse and so loses
 * nothing, and a queue has {@code $queue/} in front.
 */
final class TopicName {
    static final String QUEUE_PREFIX = "$queue/";

    private TopicName() {}

    /** The address that a client means, or a {@link Violation}. */
    static Address toAddress(String name, String field) {
        if (name.isEmpty()) {
            throw Violation.protocolError(field + " is empty");
        }
        if (hasWildcard(name)) {
            throw Violation.protocolError(field + " " + Violation.quoted(name) + " holds a wildcard");
        }
        SafeText.require(name, field, ReasonCode.TOPIC_NAME_INVALID);
        try {
            return name.startsWith(QUEUE_PREFIX)
                    ? Address.queue(swapSeparators(name.substring(QUEUE_PREFIX.length())))
                    : Address.topic(swapSeparators(name));
        } catch (IllegalArgumentException notAnAddress) {
            throw new Violation(
                    ReasonCode.TOPIC_NAME_INVALID,
                    field + " " + Violation.quoted(name) + ": " + notAnAddress.getMessage());
        }
    }

    /** The name that {@link #toAddress} would read as this address. One that has none is {@link Uncarriable}. */
    static Bytes of(Address address, String field) {
        String name = swapSeparators(address.name());
        if (hasWildcard(name)) {
            throw new Uncarriable("MQTT cannot carry + or # in " + field);
        }
        if (!address.isQueue() && name.startsWith(QUEUE_PREFIX)) {
            throw new Uncarriable("in MQTT, " + field + " would read as a queue's");
        }
        return FieldWriter.encode(address.isQueue() ? QUEUE_PREFIX + name : name, field);
    }

    static String swapSeparators(String name) {
        char[] characters = name.toCharArray();
        for (int i = 0; i < characters.length; i++) {
            if (characters[i] == '/') {
                characters[i] = '.';
            } else if (characters[i] == '.') {
                characters[i] = '/';
            }
        }
        return new String(characters);
    }

    static boolean hasWildcard(String name) {
        return name.indexOf('+') >= 0 || name.indexOf('#') >= 0;
    }
}
