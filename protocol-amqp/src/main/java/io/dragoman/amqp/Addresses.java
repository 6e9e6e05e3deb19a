package io.dragoman.amqp;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.AddressPattern;
import org.apache.qpid.proton.amqp.Symbol;
import org.apache.qpid.proton.amqp.messaging.Terminus;
import org.jspecify.annotations.Nullable;

/** How AMQP clients spell addresses, and how JMS clients say what kind of destination one is. */
final class Addresses {
    private static final String QUEUE_PATH = "/queue/";
    private static final String TOPIC_PATH = "/topic/";

    // The bits of the x-opt-jms-dest and x-opt-jms-reply-to annotations.
    private static final int JMS_TOPIC = 1;
    private static final int JMS_TEMPORARY = 2;

    private Addresses() {}

    /** Reads any spelling. One that names its kind outranks what the client says about bare names. */
    static Address parse(String spelled, Address.Kind kindIfBare) {
        // A JMS application sends to the same destination object that it receives from, options and all.
        String text = spelled.substring(0, ConsumerTerms.endOfName(spelled));
        try {
            if (Address.Kind.of(text) != null) {
                return Address.parse(text);
            }
            if (text.startsWith(QUEUE_PATH)) {
                return Address.queue(text.substring(QUEUE_PATH.length()));
            }
            if (text.startsWith(TOPIC_PATH)) {
                return Address.topic(text.substring(TOPIC_PATH.length()));
            }
            return new Address(kindIfBare, text);
        } catch (IllegalArgumentException invalid) {
            throw Fault.invalidField(String.valueOf(invalid.getMessage()));
        }
    }

    /** Reads a receiver's address, in which {@code *} and {@code >} are wildcards. */
    static AddressPattern parsePattern(String text, Address.Kind kindIfBare) {
        try {
            return AddressPattern.withWildcards(parse(text, kindIfBare));
        } catch (IllegalArgumentException invalid) {
            throw Fault.invalidField(String.valueOf(invalid.getMessage()));
        }
    }

    /** The kind that a source's or target's capabilities ask for. */
    static Address.Kind kindOf(Terminus terminus) {
        Symbol[] capabilities = terminus.getCapabilities();
        boolean topic = Symbols.contains(capabilities, Symbols.TOPIC)
                || Symbols.contains(capabilities, Symbols.TEMPORARY_TOPIC);
        return topic ? Address.Kind.TOPIC : Address.Kind.QUEUE;
    }

    static Symbol capability(Address.Kind kind, boolean temporary) {
        if (kind == Address.Kind.QUEUE) {
            return temporary ? Symbols.TEMPORARY_QUEUE : Symbols.QUEUE;
        }
        return temporary ? Symbols.TEMPORARY_TOPIC : Symbols.TOPIC;
    }

    static Address.Kind kindOfJmsType(@Nullable Object annotation) {
        boolean topic = annotation instanceof Number type && (type.intValue() & JMS_TOPIC) != 0;
        return topic ? Address.Kind.TOPIC : Address.Kind.QUEUE;
    }

    static byte jmsType(Address address) {
        return (byte) ((address.isQueue() ? 0 : JMS_TOPIC) | (address.isTemporary() ? JMS_TEMPORARY : 0));
    }
}
