package io.dragoman.mqtt;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.Bytes;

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
            throw Violation.protocolError(field + " " + quoted(name) + " holds a wildcard");
        }
        if (hasDisallowed(name)) {
            throw new Violation(ReasonCode.TOPIC_NAME_INVALID, field + " holds a control character or non-character");
        }
        try {
            return name.startsWith(QUEUE_PREFIX)
                    ? Address.queue(swapSeparators(name.substring(QUEUE_PREFIX.length())))
                    : Address.topic(swapSeparators(name));
        } catch (IllegalArgumentException notAnAddress) {
            throw new Violation(
                    ReasonCode.TOPIC_NAME_INVALID, field + " " + quoted(name) + ": " + notAnAddress.getMessage());
        }
    }

    /** The name that {@link #toAddress} would read as this address. One that has none is {@link Uncarriable}. */
    static Bytes of(Address address, String field) {
        String name = swapSeparators(address.name());
        if (hasWildcard(name) || hasDisallowed(name)) {
            throw new Uncarriable("MQTT cannot carry +, #, a control character or a non-character in " + field);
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

    /**
     * Whether a receiver may hang up on this code point, as Paho and libmosquitto do. Passing on a name with one would
     * let any publisher cut off those subscribers, on every reconnect.
     */
    static boolean isDisallowed(int codePoint) {
        return Character.isISOControl(codePoint)
                || (codePoint >= Character.MIN_SURROGATE && codePoint <= Character.MAX_SURROGATE)
                || (codePoint >= 0xFDD0 && codePoint <= 0xFDEF)
                || (codePoint & 0xFFFE) == 0xFFFE;
    }

    /** A name or filter for an error message, cut to a length that a log can bear. */
    static String quoted(String name) {
        int shown = 100;
        return "\"" + (name.length() > shown ? name.substring(0, shown) + "..." : name) + "\"";
    }

    private static boolean hasDisallowed(String name) {
        for (int i = 0; i < name.length(); ) {
            int codePoint = name.codePointAt(i);
            if (isDisallowed(codePoint)) {
                return true;
            }
            i += Character.charCount(codePoint);
        }
        return false;
    }
}
