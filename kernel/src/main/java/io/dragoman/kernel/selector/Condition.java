package io.dragoman.kernel.selector;

import io.dragoman.api.message.Message;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The expressions that are true, false or unknown. */
interface Condition extends Expression {
    Truth test(Message message);

    @Override
    default @Nullable Object evaluate(Message message) {
        return test(message).operand();
    }

    @Override
    default Type type() {
        return Type.CONDITION;
    }

    /**
     * A run of ANDs or of ORs. It is flat so that its length costs no stack.
     *
     * @param decisive the value of one term that settles the whole: false for AND, true for OR
     */
    record Junction(Truth decisive, List<Expression> terms) implements Condition {
        @Override
        public Truth test(Message message) {
            Truth result = decisive.negate();
            for (int i = 0; i < terms.size(); i++) {
                Truth term = Operands.truth(terms.get(i).evaluate(message));
                if (term == decisive) {
                    return term;
                }
                if (term == Truth.UNKNOWN) {
                    result = term;
                }
            }
            return result;
        }
    }

    record Not(Expression operand) implements Condition {
        @Override
        public Truth test(Message message) {
            return Operands.truth(operand.evaluate(message)).negate();
        }
    }

    record Comparison(Expression left, Relation relation, Expression right) implements Condition {
        @Override
        public Truth test(Message message) {
            return relation.test(left.evaluate(message), right.evaluate(message));
        }
    }

    record IsNull(Expression operand) implements Condition {
        @Override
        public Truth test(Message message) {
            return Truth.of(operand.evaluate(message) == null);
        }
    }

    /** IN or LIKE: false for a value that is not a string. */
    record StringTest(Expression operand, Predicate<String> accepts) implements Condition {
        @Override
        public Truth test(Message message) {
            Object value = operand.evaluate(message);
            return value == null ? Truth.UNKNOWN : Truth.of(Operands.anySpelling(value, accepts));
        }
    }
}
