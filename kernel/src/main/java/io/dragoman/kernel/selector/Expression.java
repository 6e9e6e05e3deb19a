package io.dragoman.kernel.selector;

import io.dragoman.api.message.Message;
import org.jspecify.annotations.Nullable;

/** An immutable node of a parsed selector. */
interface Expression {
    /** One of the {@link Operands}, or null for unknown. Never throws. */
    @Nullable
    Object evaluate(Message message);

    Type type();
}
