package io.dragoman.kernel.selector;

import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/** The arithmetic operators, with Java's numeric promotion. Division by zero and overflow of a long give unknown. */
enum Operation {
    ADD,
    SUBTRACT,
    MULTIPLY,
    DIVIDE;

    @Nullable
    Number apply(@Nullable Number left, @Nullable Number right) {
        if (left == null || right == null || (this == DIVIDE && right.doubleValue() == 0)) {
            return null;
        }
        if (left instanceof Double || right instanceof Double) {
            return approximate(left.doubleValue(), right.doubleValue());
        }
        if (left instanceof Float || right instanceof Float) {
            // A double has more than twice a float's digits, so rounding twice gives what float arithmetic would.
            return (float) approximate(left.floatValue(), right.floatValue());
        }
        return fitsLong(left) && fitsLong(right) ? exact(left.longValue(), right.longValue()) : null;
    }

    private double approximate(double left, double right) {
        return switch (this) {
            case ADD -> left + right;
            case SUBTRACT -> left - right;
            case MULTIPLY -> left * right;
            case DIVIDE -> left / right;
        };
    }

    private @Nullable Long exact(long left, long right) {
        try {
            return switch (this) {
                case ADD -> Math.addExact(left, right);
                case SUBTRACT -> Math.subtractExact(left, right);
                case MULTIPLY -> Math.multiplyExact(left, right);
                case DIVIDE -> right == -1 ? Math.negateExact(left) : left / right;
            };
        } catch (ArithmeticException overflow) {
            return null;
        }
    }

    private static boolean fitsLong(Number whole) {
        return !(whole instanceof BigInteger big) || big.bitLength() < Long.SIZE;
    }
}
