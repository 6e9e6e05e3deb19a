package io.dragoman.kernel.selector;

/**
 * One word, literal or symbol of a selector.
 *
 * @param text without quotes; for a keyword, in upper case
 * @param offset of its first character, from 0
 */
record Token(Kind kind, String text, int offset) {
    private static final int MAX_SHOWN_LENGTH = 40;

    enum Kind {
        IDENTIFIER,
        STRING,
        NUMBER,
        /** A keyword, an operator or punctuation. */
        SYMBOL,
        END
    }

    static IllegalArgumentException invalid(int offset, String cause) {
        return new IllegalArgumentException("invalid selector at position " + (offset + 1) + ": " + cause);
    }

    IllegalArgumentException invalid(String cause) {
        return invalid(offset, cause);
    }

    IllegalArgumentException unexpected(String wanted) {
        return invalid("expected " + wanted + ", found " + shown());
    }

    boolean is(String symbol) {
        return kind == Kind.SYMBOL && text.equals(symbol);
    }

    /** Short and on one line, because it goes into logs and protocol errors. */
    String shown() {
        if (kind == Kind.END) {
            return "the end";
        }
        StringBuilder shown = new StringBuilder(kind == Kind.STRING ? "the string '" : "'");
        text.codePoints().limit(MAX_SHOWN_LENGTH).forEach(point -> shown.appendCodePoint(printable(point)));
        boolean cut = text.codePointCount(0, text.length()) > MAX_SHOWN_LENGTH;
        return shown.append(cut ? "...'" : "'").toString();
    }

    private static int printable(int point) {
        return switch (Character.getType(point)) {
            case Character.CONTROL,
                    Character.FORMAT,
                    Character.SURROGATE,
                    Character.LINE_SEPARATOR,
                    Character.PARAGRAPH_SEPARATOR -> '?';
            default -> point;
        };
    }
}
