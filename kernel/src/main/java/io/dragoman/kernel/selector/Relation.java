package io.dragoman.kernel.selector;

import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/** The comparison operators. Unknown on either side gives unknown, and unlike types give false, even for {@code <>}. */
enum Relation {
    EQUAL("="),
    NOT_EQUAL("<>"),
    LESS("<"),
    AT_MOST("<="),
    GREATER(">"),
    AT_LEAST(">=");

    private final String symbol;

    Relation(String symbol) {
        this.symbol = symbol;
    }

    String symbol() {
        return symbol;
    }

    /** Whether it applies to numbers alone. */
    boolean orders() {
        return this != EQUAL && this != NOT_EQUAL;
    }

    Truth test(@Nullable Object left, @Nullable Object right) {
        return left == null || right == null ? Truth.UNKNOWN : Truth.of(holds(left, right));
    }

    private boolean holds(Object left, Object right) {
        if (orders() || left instanceof Number || right instanceof Number) {
            Number first = Operands.number(left);
            Number second = Operands.number(right);
            return first != null && second != null && holdsForNumbers(first, second);
        }
        if (left instanceof Boolean || right instanceof Boolean) {
            Truth first = Operands.truth(left);
            Truth second = Operands.truth(right);
            return first != Truth.UNKNOWN && second != Truth.UNKNOWN && (first == second) == (this == EQUAL);
        }
        return Operands.isString(left)
                && Operands.isString(right)
                && Operands.sameString(left, right) == (this == EQUAL);
    }

    private boolean holdsForNumbers(Number left, Number right) {
        if (left instanceof Double || right instanceof Double) {
            return holdsForDoubles(left.doubleValue(), right.doubleValue());
        }
        if (left instanceof Float || right instanceof Float) {
            return holdsForDoubles(left.floatValue(), right.floatValue());
        }
        if (left instanceof BigInteger || right instanceof BigInteger) {
            return holdsForDoubles(widen(left).compareTo(widen(right)), 0);
        }
        return holdsForDoubles(Long.compare(left.longValue(), right.longValue()), 0);
    }

    private boolean holdsForDoubles(double left, double right) {
        return switch (this) {
            case EQUAL -> left == right;
            case NOT_EQUAL -> left != right;
            case LESS -> left < right;
            case AT_MOST -> left <= right;
            case GREATER -> left > right;
            case AT_LEAST -> left >= right;
        };
    }

    private static BigInteger widen(Number whole) {
        return whole instanceof BigInteger big ? big : BigInteger.valueOf(whole.longValue());
    }
}
