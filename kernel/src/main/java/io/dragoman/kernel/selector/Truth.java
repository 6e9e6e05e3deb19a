package io.dragoman.kernel.selector;

import org.jspecify.annotations.Nullable;

/** SQL's three truth values. */
enum Truth {
    TRUE,
    FALSE,
    UNKNOWN;

    static Truth of(boolean value) {
        return value ? TRUE : FALSE;
    }

    Truth negate() {
        return this == UNKNOWN ? UNKNOWN : of(this == FALSE);
    }

    @Nullable
    Boolean operand() {
        return this == UNKNOWN ? null : Boolean.valueOf(this == TRUE);
    }
}
