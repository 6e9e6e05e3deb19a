package io.dragoman.mqtt;

/**
 * The code points that a receiver may hang up on, as Paho and libmosquitto do. Passing one on in a name or property
 * would let any publisher cut off those subscribers, on every reconnect.
 */
final class SafeText {
    static final int NONE = -1;

    private SafeText() {}

    static boolean isDisallowed(int codePoint) {
        return Character.isISOControl(codePoint)
                || (codePoint >= Character.MIN_SURROGATE && codePoint <= Character.MAX_SURROGATE)
                || (codePoint >= 0xFDD0 && codePoint <= 0xFDEF)
                || (codePoint & 0xFFFE) == 0xFFFE;
    }

    /** The first such code point, or {@link #NONE}. */
    static int firstDisallowed(String text) {
        for (int i = 0; i < text.length(); ) {
            int codePoint = text.codePointAt(i);
            if (isDisallowed(codePoint)) {
                return codePoint;
            }
            i += Character.charCount(codePoint);
        }
        return NONE;
    }

    /** Returns a client's text if it can be passed on, and otherwise throws a {@link Violation} with this code. */
    static String require(String text, String field, int reasonCode) {
        if (firstDisallowed(text) != NONE) {
            throw new Violation(reasonCode, field + " holds a control character or non-character");
        }
        return text;
    }
}
