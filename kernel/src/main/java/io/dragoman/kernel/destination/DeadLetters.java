package io.dragoman.kernel.destination;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.Message;
import io.dragoman.api.message.Property;
import io.dragoman.kernel.routing.Policy;
import io.dragoman.kernel.routing.Rules;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Knows when a message is given up, and sends it where the policy says, in the write that removes it. */
final class DeadLetters {
    private static final int MAX_REASON_LENGTH = 1000;

    private final List<Policy> policies;
    private final Consumer<Message> sender;

    DeadLetters(List<Policy> policies, Consumer<Message> sender) {
        this.policies = List.copyOf(policies);
        this.sender = sender;
    }

    int maxDeliveries(Address address) {
        return Rules.at(address, policies).maxDeliveries();
    }

    /** Whether this is a queue that is its own dead-letter queue. */
    boolean isLastResort(@Nullable Address queue) {
        return queue != null && Rules.at(queue, policies).deadLetter().equals(queue);
    }

    void send(Message message, String reason) {
        Property why = Property.typed(Property.REASON, shorten(reason));
        Property source = Property.typed(Property.SOURCE, message.address().toString());
        sender.accept(message.toBuilder()
                .address(Rules.at(message.address(), policies).deadLetter())
                .overrideProperties(message.amended() ? List.of(why) : List.of(source, why))
                .amended(true)
                .expiresAt(0)
                .notBefore(0)
                .retain(false)
                .build());
    }

    private static String shorten(String reason) {
        return reason.codePointCount(0, reason.length()) <= MAX_REASON_LENGTH
                ? reason
                : reason.substring(0, reason.offsetByCodePoints(0, MAX_REASON_LENGTH));
    }
}
