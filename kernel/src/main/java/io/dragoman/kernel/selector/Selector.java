package io.dragoman.kernel.selector;

import io.dragoman.api.message.Message;
import org.jspecify.annotations.Nullable;

/**
 * A condition on a message's headers and properties, in the JMS selector language. It is immutable, and any thread may
 * use it. Two selectors are equal if their texts are.
 */
public final class Selector {
    private static final int BYTES_PER_CHARACTER = 16;

    static final int MAX_LENGTH = 65_536;

    private final String text;
    private final Expression condition;

    private Selector(String text, Expression condition) {
        this.text = text;
        this.condition = condition;
    }

    /**
     * Reads a selector. A blank one matches every message.
     *
     * @throws IllegalArgumentException with the position and the cause, in one short line that is fit to show a client
     */
    public static Selector parse(String text) {
        return parse(text, MAX_LENGTH, Parser.MAX_DEPTH);
    }

    /** The same under lower limits. */
    public static Selector parse(String text, int maxLength, int maxDepth) {
        if (text.length() > maxLength) {
            throw Token.invalid(maxLength, "a selector has at most " + maxLength + " characters");
        }
        return new Selector(text, text.isBlank() ? new Constant(true) : new Parser(text, maxDepth).selector());
    }

    /** Whether the condition is true, and so neither false nor unknown. Never throws. */
    public boolean matches(Message message) {
        return Operands.truth(condition.evaluate(message)) == Truth.TRUE;
    }

    /** The text that it was read from. */
    public String text() {
        return text;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Selector selector && text.equals(selector.text);
    }

    @Override
    public int hashCode() {
        return text.hashCode();
    }

    @Override
    public String toString() {
        return text;
    }

    /** Roughly the memory that the selector with this text takes, if there is one. */
    public static long cost(@Nullable String text) {
        return text == null ? 0 : (long) BYTES_PER_CHARACTER * text.length();
    }
}
