package io.dragoman.kernel.selector;

import io.dragoman.api.message.Message;
import org.jspecify.annotations.Nullable;

/** An immutable node of a parsed selector. */
interface Expression {
    /** One of the {@link Operands}, or null for unknown. Never throws. */
    @Nullable
    Object evaluate(Message message);

    /** What is known of the value before there is a message. */
    Type type();

    enum Type {
        CONDITION("a condition"),
        NUMBER("a number"),
        STRING("a string"),
        ANY("a property");

        private final String description;

        Type(String description) {
            this.description = description;
        }

        String description() {
            return description;
        }
    }
}
