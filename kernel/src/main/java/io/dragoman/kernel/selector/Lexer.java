package io.dragoman.kernel.selector;

import io.dragoman.kernel.selector.Token.Kind;
import java.util.List;

/** Cuts a selector into tokens, one at a time. */
final class Lexer {
    private static final List<String> KEYWORDS =
            List.of("NULL", "TRUE", "FALSE", "NOT", "AND", "OR", "BETWEEN", "LIKE", "IN", "IS", "ESCAPE");
    private static final List<String> SYMBOLS =
            List.of("<>", "<=", ">=", "<", ">", "=", "+", "-", "*", "/", "(", ")", ",");

    private final String text;
    private int index;

    Lexer(String text) {
        this.text = text;
    }

    Token next() {
        while (index < text.length() && Character.isWhitespace(text.charAt(index))) {
            index++;
        }
        if (index == text.length()) {
            return new Token(Kind.END, "", index);
        }
        int first = text.codePointAt(index);
        if (first == '\'') {
            return quoted(Kind.STRING, '\'');
        }
        if (first == '"') {
            return quoted(Kind.IDENTIFIER, '"');
        }
        if (isDigitAt(index) || (first == '.' && isDigitAt(index + 1))) {
            return number();
        }
        return Character.isJavaIdentifierStart(first) ? word() : symbol();
    }

    private Token quoted(Kind kind, char quote) {
        int start = index;
        StringBuilder content = new StringBuilder();
        while (true) {
            int end = text.indexOf(quote, index + 1);
            if (end < 0) {
                throw Token.invalid(start, "the quote " + quote + " is never closed");
            }
            content.append(text, index + 1, end);
            index = end + 1;
            if (index == text.length() || text.charAt(index) != quote) {
                return new Token(kind, content.toString(), start);
            }
            content.append(quote);
        }
    }

    /** Takes everything that clings to the digits, so that {@code 12abc} is one bad number and not two tokens. */
    private Token number() {
        int start = index;
        char exponentMark = text.regionMatches(true, start, "0x", 0, 2) ? 'p' : 'e';
        for (index++; index < text.length(); index++) {
            char next = text.charAt(index);
            boolean exponentSign =
                    (next == '+' || next == '-') && Character.toLowerCase(text.charAt(index - 1)) == exponentMark;
            if (!exponentSign && next != '.' && next != '_' && !Character.isLetterOrDigit(next)) {
                break;
            }
        }
        return new Token(Kind.NUMBER, text.substring(start, index), start);
    }

    private Token word() {
        int start = index;
        while (index < text.length() && Character.isJavaIdentifierPart(text.codePointAt(index))) {
            index = text.offsetByCodePoints(index, 1);
        }
        String word = text.substring(start, index);
        for (String keyword : KEYWORDS) {
            if (keyword.equalsIgnoreCase(word)) {
                return new Token(Kind.SYMBOL, keyword, start);
            }
        }
        return new Token(Kind.IDENTIFIER, word, start);
    }

    private Token symbol() {
        int start = index;
        if (text.startsWith("!=", start) || text.startsWith("==", start)) {
            throw Token.invalid(start, "equal is written = and not equal is written <>");
        }
        for (String symbol : SYMBOLS) {
            if (text.startsWith(symbol, start)) {
                index += symbol.length();
                return new Token(Kind.SYMBOL, symbol, start);
            }
        }
        Token stray = new Token(Kind.SYMBOL, Character.toString(text.codePointAt(start)), start);
        throw stray.invalid("unexpected " + stray.shown() + "; a name with such a character goes in double quotes");
    }

    private boolean isDigitAt(int at) {
        return at < text.length() && text.charAt(at) >= '0' && text.charAt(at) <= '9';
    }
}
