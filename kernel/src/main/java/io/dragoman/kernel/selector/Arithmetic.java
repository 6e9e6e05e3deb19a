package io.dragoman.kernel.selector;

import io.dragoman.api.message.Message;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A run of operations of one precedence, applied from the left. It is flat so that its length costs no stack. */
record Arithmetic(Expression first, List<Step> steps) implements Expression {
    record Step(Operation operation, Expression operand) {}

    @Override
    public @Nullable Object evaluate(Message message) {
        Number result = Operands.number(first.evaluate(message));
        for (int i = 0; i < steps.size() && result != null; i++) {
            Step step = steps.get(i);
            result = step.operation()
                    .apply(result, Operands.number(step.operand().evaluate(message)));
        }
        return result;
    }

    @Override
    public Type type() {
        return Type.NUMBER;
    }
}
