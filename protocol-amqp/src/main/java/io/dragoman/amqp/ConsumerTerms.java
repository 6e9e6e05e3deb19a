package io.dragoman.amqp;

import io.dragoman.api.session.ConsumerOptions;
import java.util.Arrays;
import java.util.Map;
import org.apache.qpid.proton.amqp.transport.Attach;

/**
 * What a receiver asks for beyond its source: as link properties, or for JMS clients, which cannot set those, after a
 * question mark in the address. The names are those that ActiveMQ and Artemis know, and others are ignored.
 */
final class ConsumerTerms {
    private ConsumerTerms() {}

    /** Where an address's options begin, or its length. Any other question mark is part of the name. */
    static int endOfName(String address) {
        int mark = address.lastIndexOf('?');
        boolean hasOptions = mark >= 0
                && Arrays.stream(address.substring(mark + 1).split("&")).anyMatch(ConsumerTerms::isOption);
        return hasOptions ? mark : address.length();
    }

    static ConsumerOptions withThoseOf(String address, ConsumerOptions options) {
        ConsumerOptions asked = options;
        for (String option : address.substring(endOfName(address)).split("[?&]", -1)) {
            int equals = option.indexOf('=');
            if (equals > 0) {
                asked = with(option.substring(0, equals), option.substring(equals + 1), asked);
            }
        }
        return asked;
    }

    static ConsumerOptions withThoseOf(Attach attach, ConsumerOptions options) {
        ConsumerOptions asked = options;
        Map<?, ?> properties = attach.getProperties();
        if (properties != null) {
            for (Map.Entry<?, ?> property : properties.entrySet()) {
                if (property.getValue() != null) {
                    asked = with(String.valueOf(property.getKey()), String.valueOf(property.getValue()), asked);
                }
            }
        }
        return asked;
    }

    private static boolean isOption(String text) {
        return text.contains("=")
                && (text.startsWith("consumer.") || text.startsWith("consumer-") || text.startsWith("exclusive="));
    }

    private static ConsumerOptions with(String name, String value, ConsumerOptions options) {
        return switch (name) {
            case "priority", "consumer-priority", "consumer.priority" -> options.withPriority(number(name, value));
            case "exclusive", "consumer.exclusive" -> options.withExclusive(flag(name, value));
            case "consumer.retroactive" -> options.withRetained(flag(name, value));
            case "pending-limit" -> options.withPendingLimit(number(name, value));
            case "consumer.maximumPendingMessageLimit" -> {
                int limit = number(name, value);
                yield options.withPendingLimit(limit == 0 ? ConsumerOptions.NO_LIMIT : limit);
            }
            default -> options;
        };
    }

    private static int number(String name, String value) {
        try {
            return Integer.parseInt(value);
        } catch (NumberFormatException noNumber) {
            throw Fault.invalidField(name + " must be a whole number, not \"" + value + "\"");
        }
    }

    private static boolean flag(String name, String value) {
        if (!value.equalsIgnoreCase("true") && !value.equalsIgnoreCase("false")) {
            throw Fault.invalidField(name + " must be true or false, not \"" + value + "\"");
        }
        return Boolean.parseBoolean(value);
    }
}
