package io.dragoman.kernel.selector;

import java.util.Arrays;
import java.util.function.Predicate;

/**
 * The pattern of a LIKE, matched by code points. A mismatch goes back only to the latest {@code %}, since whatever an
 * earlier one could swallow the latest can too. So a match takes at most the text's length times the pattern's.
 */
final class LikePattern implements Predicate<String> {
    static final int MAX_LENGTH = 1024;
    static final int NO_ESCAPE = -1;

    private static final int ANY_ONE = -2;
    private static final int ANY_RUN = -3;

    private final int[] elements;

    /** Throws {@link IllegalArgumentException} at the token's position. */
    LikePattern(Token pattern, int escape) {
        int[] points = pattern.text().codePoints().toArray();
        if (points.length > MAX_LENGTH) {
            throw pattern.invalid("a LIKE pattern has at most " + MAX_LENGTH + " characters");
        }
        int count = 0;
        boolean escaped = false;
        for (int point : points) {
            if (escaped) {
                points[count++] = point;
                escaped = false;
            } else if (point == escape) {
                escaped = true;
            } else {
                points[count++] = point == '%' ? ANY_RUN : point == '_' ? ANY_ONE : point;
            }
        }
        if (escaped) {
            throw pattern.invalid("the pattern ends with its escape character; write that twice to match it");
        }
        elements = Arrays.copyOf(points, count);
    }

    @Override
    public boolean test(String text) {
        int element = 0;
        int index = 0;
        int elementAfterRun = -1;
        int runEnd = 0;
        while (index < text.length()) {
            int point = text.codePointAt(index);
            if (element < elements.length && elements[element] == ANY_RUN) {
                elementAfterRun = ++element;
                runEnd = index;
                if (element == elements.length) {
                    return true;
                }
            } else if (element < elements.length && (elements[element] == point || elements[element] == ANY_ONE)) {
                element++;
                index += Character.charCount(point);
            } else if (elementAfterRun >= 0) {
                runEnd += Character.charCount(text.codePointAt(runEnd));
                index = runEnd;
                element = elementAfterRun;
            } else {
                return false;
            }
        }
        while (element < elements.length && elements[element] == ANY_RUN) {
            element++;
        }
        return element == elements.length;
    }
}
