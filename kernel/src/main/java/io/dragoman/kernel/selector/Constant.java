package io.dragoman.kernel.selector;

import io.dragoman.api.message.Message;

/** A literal string, number or boolean. */
record Constant(Object value) implements Expression {
    @Override
    public Object evaluate(Message message) {
        return value;
    }

    @Override
    public Type type() {
        if (value instanceof Boolean) {
            return Type.CONDITION;
        }
        return value instanceof Number ? Type.NUMBER : Type.STRING;
    }
}
